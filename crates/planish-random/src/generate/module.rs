//! The words of a module. Types, constants and capabilities are declared when they are first wanted.

use planish_spec::arith::{encode_float, mask, sign_extend};
use planish_spec::binary::{MAGIC, Version, encode_string, first_word};
use planish_spec::{Capability, Decoration, ExtSet, MemoryModel, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::types::{BOOL, Fields, INT, Scalar, Type, UINT, VEC2};

pub type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub id: Id,
    pub ty: Type,
}

/// The specialisation constants, in the order of their ids.
#[derive(Clone, Copy)]
pub enum SpecConstant {
    /// At most [`MAX_SPEC_COUNT`].
    Count,
    Number,
    Switch,
    /// The length of a [`Type::SpecArray`].
    Length,
}

pub const MAX_SPEC_COUNT: u32 = 5;
pub const SPEC_DEFAULTS: [u32; 4] = [2, 1, 1, 3];

pub fn append(words: &mut Vec<u32>, op: Op, parts: &[&[u32]]) {
    let length = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
    words.push(first_word(op, length).expect("the generator's instructions are short"));
    parts.iter().for_each(|part| words.extend_from_slice(part));
}

/// An integer or a float as the operand of `OpConstant` or `OpSwitch`.
pub fn literal_words(scalar: Scalar, bits: u64) -> Vec<u32> {
    let width = scalar.width();
    let bits = if scalar.is_signed() { sign_extend(bits, width) as u64 } else { bits & mask(width) };
    [bits as u32, (bits >> 32) as u32][..width.div_ceil(32) as usize].to_vec()
}

#[derive(Default)]
pub struct Module {
    last_id: Id,
    capabilities: Vec<u32>,
    glsl: Option<Id>,
    file: Option<Id>,
    annotations: Vec<u32>,
    /// What `decorate_once` has decorated.
    decorated: Vec<Id>,
    declarations: Vec<u32>,
    pub functions: Vec<u32>,
    /// The global variables, with their storage classes.
    variables: Vec<(Id, u32)>,
    types: Vec<(Type, Id)>,
    spec_constants: [Option<Id>; 4],
    interned: FxHashMap<Vec<u32>, Id>,
}

impl Module {
    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn require(&mut self, capability: u32) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub fn glsl(&mut self) -> Id {
        let id = self.glsl.unwrap_or_else(|| self.id());
        *self.glsl.insert(id)
    }

    /// The string that `OpLine` names.
    pub fn file(&mut self) -> Id {
        let id = self.file.unwrap_or_else(|| self.id());
        *self.file.insert(id)
    }

    pub fn decorate(&mut self, id: Id, decoration: &[u32]) {
        append(&mut self.annotations, Op::Decorate, &[&[id], decoration]);
    }

    pub fn decorate_once(&mut self, id: Id, decoration: &[u32]) {
        if !self.decorated.contains(&id) {
            self.decorated.push(id);
            self.decorate(id, decoration);
        }
    }

    pub fn bind(&mut self, variable: Id, binding: u32) {
        self.decorate(variable, &[Decoration::DescriptorSet, 0]);
        self.decorate(variable, &[Decoration::Binding, binding]);
    }

    fn declare(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        append(&mut self.declarations, op, &[ty.as_slice(), &[id], operands]);
        id
    }

    pub fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[u32]) -> Id {
        let key = [&[op.0.into()], ty.as_slice(), operands].concat();
        self.interned.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare(op, ty, operands);
            self.interned.insert(key, id);
            id
        })
    }

    pub fn ty(&mut self, ty: Type) -> Id {
        if let Some(&(_, id)) = self.types.iter().find(|&&(known, _)| known == ty) {
            return id;
        }
        let (op, operands) = match ty {
            Type::Lanes(scalar, 1) => self.scalar(scalar),
            Type::Lanes(_, lanes) => (Op::TypeVector, vec![self.ty(ty.member(0)), lanes]),
            Type::Matrix => (Op::TypeMatrix, vec![self.ty(VEC2), 2]),
            Type::Strided { element, length: 0, .. } => (Op::TypeRuntimeArray, vec![self.ty(*element)]),
            Type::Array(element, length) | Type::Strided { element, length, .. } => {
                (Op::TypeArray, vec![self.ty(*element), self.uint(length)])
            }
            Type::SpecArray(element) => {
                (Op::TypeArray, vec![self.ty(*element), self.spec_constant(SpecConstant::Length).id])
            }
            Type::Struct(_) | Type::Record(_) | Type::Block(..) => {
                (Op::TypeStruct, (0..ty.count()).map(|index| self.ty(ty.member(index))).collect())
            }
        };
        let id = self.declare(op, None, &operands);
        match ty {
            Type::Strided { stride, .. } => self.decorate(id, &[Decoration::ArrayStride, stride]),
            Type::Record(fields) => self.lay_out(id, fields),
            Type::Block(fields, decoration) => {
                self.lay_out(id, fields);
                self.decorate(id, &[decoration]);
            }
            _ => {}
        }
        self.types.push((ty, id));
        id
    }

    fn scalar(&mut self, scalar: Scalar) -> (Op, Vec<u32>) {
        match (scalar.is_integer(), scalar.width()) {
            (true, 8) => self.require(Capability::Int8),
            (true, 16) => self.require(Capability::Int16),
            (true, 64) => self.require(Capability::Int64),
            (false, 16) => self.require(Capability::Float16),
            (false, 64) => self.require(Capability::Float64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => (Op::TypeBool, Vec::new()),
            Scalar::Float(width) => (Op::TypeFloat, vec![width]),
            _ => (Op::TypeInt, vec![scalar.width(), scalar.is_signed().into()]),
        }
    }

    fn lay_out(&mut self, id: Id, fields: Fields) {
        for (member, &(_, offset)) in (0..).zip(fields) {
            append(&mut self.annotations, Op::MemberDecorate, &[&[id, member, Decoration::Offset, offset]]);
        }
    }

    pub fn void(&mut self) -> Id {
        self.intern(Op::TypeVoid, None, &[])
    }

    pub fn pointer(&mut self, class: u32, pointee: Type) -> Id {
        let pointee = self.ty(pointee);
        self.intern(Op::TypePointer, None, &[class, pointee])
    }

    /// A value that is declared outside any function.
    pub fn global(&mut self, op: Op, ty: Type, operands: &[u32]) -> Value {
        let type_id = self.ty(ty);
        Value { id: self.intern(op, Some(type_id), operands), ty }
    }

    /// The scalar or vector with these bits in every lane.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        match ty {
            BOOL => self.global(if bits & 1 == 1 { Op::ConstantTrue } else { Op::ConstantFalse }, ty, &[]),
            Type::Lanes(scalar, 1) => self.global(Op::Constant, ty, &literal_words(scalar, bits)),
            _ => {
                let lane = self.constant(ty.member(0), bits).id;
                self.global(Op::ConstantComposite, ty, &[lane; 4][..ty.lanes() as usize])
            }
        }
    }

    pub fn number(&mut self, ty: Type, number: f64) -> Value {
        match ty.scalar() {
            Scalar::Float(width) => self.constant(ty, encode_float(number, width)),
            _ => self.constant(ty, number as i64 as u64),
        }
    }

    pub fn uint(&mut self, number: u32) -> Id {
        self.constant(UINT, number.into()).id
    }

    pub fn spec_constant(&mut self, which: SpecConstant) -> Value {
        let spec_id = which as usize;
        let ty = [UINT, INT, BOOL, UINT][spec_id];
        let id = self.spec_constants[spec_id].unwrap_or_else(|| {
            let type_id = Some(self.ty(ty));
            let id = match which {
                SpecConstant::Switch => self.declare(Op::SpecConstantTrue, type_id, &[]),
                _ => self.declare(Op::SpecConstant, type_id, &[SPEC_DEFAULTS[spec_id]]),
            };
            self.decorate(id, &[Decoration::SpecId, spec_id as u32]);
            id
        });
        self.spec_constants[spec_id] = Some(id);
        Value { id, ty }
    }

    pub fn variable(&mut self, class: u32, ty: Type, initial: Option<Id>) -> Id {
        let pointer = self.pointer(class, ty);
        self.variable_of(class, pointer, initial)
    }

    /// A global variable with the type `pointer`.
    pub fn variable_of(&mut self, class: u32, pointer: Id, initial: Option<Id>) -> Id {
        let id = self.declare(Op::Variable, Some(pointer), &[&[class], initial.as_slice()].concat());
        self.variables.push((id, class));
        id
    }

    /// The module whose entry point is `main`, with these execution modes.
    pub fn finish(self, version: Version, model: u32, main: Id, modes: &[Vec<u32>]) -> Vec<u32> {
        const LOGICAL: u32 = 0;
        const PHYSICAL_STORAGE_BUFFER_64: u32 = 5348;
        let mut words = vec![MAGIC, version.0, 0, self.last_id + 1, 0];
        for &capability in [Capability::Shader].iter().chain(&self.capabilities) {
            append(&mut words, Op::Capability, &[&[capability]]);
        }
        if let Some(glsl) = self.glsl {
            append(&mut words, Op::ExtInstImport, &[&[glsl], &encode_string(ExtSet::Glsl.name())]);
        }
        let addressing = match self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
            true => PHYSICAL_STORAGE_BUFFER_64,
            false => LOGICAL,
        };
        let is_vulkan = self.capabilities.contains(&Capability::VulkanMemoryModel);
        let memory = if is_vulkan { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        append(&mut words, Op::MemoryModel, &[&[addressing, memory]]);
        let is_listed = |&&(_, class): &&(Id, u32)| {
            matches!(class, StorageClass::Input | StorageClass::Output) || version >= Version::new(1, 4)
        };
        let interface: Vec<Id> = self.variables.iter().filter(is_listed).map(|&(id, _)| id).collect();
        append(&mut words, Op::EntryPoint, &[&[model, main], &encode_string("main"), &interface]);
        modes.iter().for_each(|mode| append(&mut words, Op::ExecutionMode, &[&[main], mode]));
        if let Some(file) = self.file {
            append(&mut words, Op::String, &[&[file], &encode_string("random")]);
        }
        [words, self.annotations, self.declarations, self.functions].concat()
    }
}
