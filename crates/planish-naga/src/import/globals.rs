//! Types, constants, overrides and global variables.

use naga::{AddressSpace, ArraySize, Expression, Handle, Literal, MemoryDecorations, Scalar, ScalarKind, TypeInner};
use planish_ir::{Decorations, Globals, Inst, Op, Origin, Shape, Type, Value, Values};
use planish_spec::binary::encode_string;
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use crate::Source;
use crate::bridge::{Bridge, Meaning};
use crate::error::{Result, lacks};
use crate::operands::Expr;
use crate::overrides::{bits_of, is_named, literal_of, scalar_of};

pub struct Importer<'a> {
    pub source: &'a Source,
    pub globals: Globals,
    pub bridge: Bridge,
    pub has_names: bool,
    pub has_binding_arrays: bool,
    /// The numbers of the templates that are expressions.
    pub expression_templates: Vec<usize>,
    // What each handle of the source has become.
    pub types: Vec<Type>,
    pub overrides: Vec<Value>,
    pub variables: Vec<Value>,
    pub functions: Vec<Value>,
    /// There is none for a global expression that has not been needed, or that depends on an override.
    constants: Vec<Option<Value>>,
    /// Scalars, vectors and matrices, by their scalar, rows and columns.
    numeric: FxHashMap<(Scalar, u8, u8), Type>,
}

impl<'a> Importer<'a> {
    pub fn new(source: &'a Source, globals: Globals, has_names: bool) -> Importer<'a> {
        Importer {
            source,
            globals,
            bridge: Bridge::default(),
            has_names,
            has_binding_arrays: false,
            expression_templates: Vec::new(),
            types: Vec::new(),
            overrides: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            constants: vec![None; source.module.global_expressions.len()],
            numeric: FxHashMap::default(),
        }
    }

    pub fn declare_all(&mut self) -> Result<()> {
        let module = &self.source.module;
        self.bridge.module = naga::Module {
            types: module.types.clone(),
            special_types: module.special_types.clone(),
            constants: module.constants.clone(),
            overrides: module.overrides.clone(),
            global_variables: module.global_variables.clone(),
            global_expressions: module.global_expressions.clone(),
            diagnostic_filters: module.diagnostic_filters.clone(),
            ..naga::Module::default()
        };
        self.declare_overrides();
        self.declare_types()?;
        for (handle, constant) in module.constants.iter() {
            let shape = self.globals.shape(self.types[constant.ty.index()]);
            if matches!(shape, Shape::Matrix { .. } | Shape::Array { .. } | Shape::Struct)
                && let Some(value) = self.constant(constant.init)
            {
                self.bridge.meanings.entry(value).or_insert(Meaning::Constant(handle));
            }
        }
        for (handle, variable) in module.global_variables.iter() {
            let value = self.declare_variable(variable);
            self.bridge.meanings.insert(value, Meaning::Variable(handle));
            self.variables.push(value);
        }
        Ok(())
    }

    pub fn declare_overrides(&mut self) {
        let module = &self.source.module;
        for (handle, it) in module.overrides.iter() {
            if let Some(fixed) = it.init.filter(|_| !is_named(it)).and_then(|init| literal_of(module, init)) {
                let value = self.literal(fixed);
                self.overrides.push(value);
                continue;
            }
            let mut inst = Inst::new(Op::Nop, self.numeric_type(scalar_of(module, it), 1, 1));
            if is_named(it) {
                let id = self.decorations(&[&[Decoration::SpecId, self.source.spec_ids[handle.index()]]]);
                inst = inst.decorated(id).at(self.origin(it.name.as_deref()));
            }
            let value = self.unknown(inst, Meaning::Override(handle));
            self.overrides.push(value);
        }
    }

    /// A global whose value the passes cannot know.
    fn unknown(&mut self, inst: Inst, meaning: Meaning) -> Value {
        let (op, literals): (Op, &[u32]) = match self.globals.shape(inst.ty) {
            Shape::Bool => (Op::SpecConstantFalse, &[]),
            Shape::Int { width: 64, .. } | Shape::Float { width: 64 } => (Op::SpecConstant, &[0, 0]),
            Shape::Int { .. } | Shape::Float { .. } => (Op::SpecConstant, &[0]),
            _ => (Op::SpecConstantOp, &[Op::Undef.0 as u32]),
        };
        let value = self.globals.declare(inst.with_op(op), &[], literals);
        self.bridge.meanings.insert(value, meaning);
        value
    }

    fn declare_types(&mut self) -> Result<()> {
        // An alias makes a second type with the same contents.
        let mut known: FxHashMap<&TypeInner, Type> = FxHashMap::default();
        let mut depths: Vec<usize> = Vec::new();
        for (handle, ty) in self.source.module.types.iter() {
            let mut depth = 0;
            let mut part = |part: Handle<naga::Type>| {
                depth = depth.max(depths[part.index()] + 1);
                self.types[part.index()].0
            };
            let (op, operands): (Op, Values) = match ty.inner {
                TypeInner::Struct { ref members, .. } => {
                    (Op::TypeStruct, members.iter().map(|it| part(it.ty)).collect())
                }
                TypeInner::Array { base, size, .. } | TypeInner::BindingArray { base, size } => {
                    self.has_binding_arrays |= matches!(ty.inner, TypeInner::BindingArray { .. });
                    let element = part(base);
                    match size {
                        ArraySize::Constant(len) => {
                            (Op::TypeArray, [element, self.globals.u32_constant(len.get())][..].into())
                        }
                        ArraySize::Pending(len) => (Op::TypeArray, [element, self.overrides[len.index()]][..].into()),
                        ArraySize::Dynamic => (Op::TypeRuntimeArray, [element][..].into()),
                    }
                }
                // Every texture operation is foreign, so all that matters is that these are handles.
                TypeInner::Image { .. } | TypeInner::Sampler { .. } => (Op::TypeSampler, Values::new()),
                _ => (Op::Nop, Values::new()),
            };
            if depth > crate::bridge::MAX_DEPTH {
                return Err(lacks("types nested so deeply"));
            }
            depths.push(depth);
            let mut declare = || Type(self.globals.declare(Inst::untyped(op), &operands, &[]));
            let imported = match op {
                Op::Nop => self.structural_type(&ty.inner),
                Op::TypeStruct => declare(),
                _ => *known.entry(&ty.inner).or_insert_with(declare),
            };
            if op != Op::Nop {
                self.bridge.types.entry(imported).or_insert(handle);
            }
            self.types.push(imported);
        }
        Ok(())
    }

    fn numeric_type(&mut self, scalar: Scalar, rows: u8, columns: u8) -> Type {
        if let Some(&ty) = self.numeric.get(&(scalar, rows, columns)) {
            return ty;
        }
        let bits = u32::from(scalar.width) * 8;
        let mut ty = match scalar.kind {
            ScalarKind::Bool => self.globals.bool_type(),
            ScalarKind::Float | ScalarKind::AbstractFloat => self.globals.intern_type(Op::TypeFloat, &[], &[bits]),
            kind => self.globals.int_type(bits, kind != ScalarKind::Uint),
        };
        for (op, len) in [(Op::TypeVector, rows), (Op::TypeMatrix, columns)] {
            if len > 1 {
                ty = self.globals.intern_type(op, &[ty.0], &[len.into()]);
            }
        }
        self.numeric.insert((scalar, rows, columns), ty);
        ty
    }

    /// Any type but an array, a struct or a handle. An atomic is its scalar.
    fn structural_type(&mut self, inner: &TypeInner) -> Type {
        match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.numeric_type(scalar, 1, 1),
            TypeInner::Vector { size, scalar } => self.numeric_type(scalar, size as u8, 1),
            TypeInner::Matrix { columns, rows, scalar } => self.numeric_type(scalar, rows as u8, columns as u8),
            TypeInner::Pointer { base, space } => self.globals.pointer_type(class_of(space), self.types[base.index()]),
            TypeInner::ValuePointer { size, scalar, space } => {
                let pointee = self.numeric_type(scalar, size.map_or(1, u8::from), 1);
                self.globals.pointer_type(class_of(space), pointee)
            }
            _ => self.globals.void_type(),
        }
    }

    /// The type of an argument or other value. A texture or a sampler is passed as a pointer.
    pub fn value_type(&mut self, ty: Handle<naga::Type>) -> Type {
        let imported = self.types[ty.index()];
        match self.source.module.types[ty].inner {
            TypeInner::Image { .. } | TypeInner::Sampler { .. } | TypeInner::BindingArray { .. } => {
                self.globals.pointer_type(StorageClass::UniformConstant, imported)
            }
            _ => imported,
        }
    }

    pub fn resolved_type(&mut self, ty: &naga::proc::TypeResolution) -> Type {
        match ty {
            &naga::proc::TypeResolution::Handle(handle) => self.types[handle.index()],
            naga::proc::TypeResolution::Value(inner) => self.structural_type(inner),
        }
    }

    fn declare_variable(&mut self, variable: &naga::GlobalVariable) -> Value {
        let (class, pointee) = (class_of(variable.space), self.types[variable.ty.index()]);
        let mut decorations: Vec<&[u32]> = Vec::new();
        if matches!(variable.space, AddressSpace::Uniform | AddressSpace::Storage { .. })
            && variable.space.access() == naga::StorageAccess::LOAD
        {
            decorations.push(&[Decoration::NonWritable]);
        }
        if variable.memory_decorations != MemoryDecorations::empty() {
            decorations.push(&[Decoration::Volatile]);
        }
        // To the passes, an array that has a binding is an array of descriptors.
        if matches!(self.source.module.types[variable.ty].inner, TypeInner::BindingArray { .. }) {
            decorations.push(&[Decoration::Binding, 0]);
        }
        let init = match variable.init {
            Some(init) => {
                self.constant(init).or_else(|| Some(self.unknown(Inst::new(Op::Nop, pointee), Meaning::Derived(init))))
            }
            None => (class == StorageClass::Private).then(|| self.globals.null(pointee)),
        };
        let inst = Inst::new(Op::Variable, self.globals.pointer_type(class, pointee));
        let inst = inst.decorated(self.decorations(&decorations)).at(self.origin(variable.name.as_deref()));
        self.globals.declare(inst, init.as_slice(), &[class])
    }

    pub fn literal(&mut self, literal: Literal) -> Value {
        let ty = self.numeric_type(literal.scalar(), 1, 1);
        self.globals.constant(ty, bits_of(literal))
    }

    /// A global expression, unless it depends on an override.
    pub fn constant(&mut self, at: Expr) -> Option<Value> {
        if let Some(known) = self.constants[at.index()] {
            return Some(known);
        }
        let source = self.source;
        let (parts, ty): (Vec<Option<Value>>, _) = match source.module.global_expressions[at] {
            Expression::Literal(literal) => return Some(self.literal(literal)),
            Expression::ZeroValue(ty) => return Some(self.globals.null(self.types[ty.index()])),
            Expression::Constant(constant) => return self.constant(source.module.constants[constant].init),
            Expression::Splat { size, value } => (vec![self.constant(value); size as usize], &source.info[at]),
            Expression::Compose { ref components, .. } => {
                (components.iter().map(|&part| self.constant(part)).collect(), &source.info[at])
            }
            _ => return None,
        };
        let ty = self.resolved_type(ty);
        self.constants[at.index()] = self.composite(ty, &parts.into_iter().collect::<Option<Values>>()?);
        self.constants[at.index()]
    }

    /// The constant that has these parts, if they are constants. A vector's parts may be vectors.
    pub fn composite(&mut self, ty: Type, parts: &[Value]) -> Option<Value> {
        let globals = &mut self.globals;
        if !parts.iter().all(|&part| globals.is_constant(part)) {
            return None;
        }
        let mut members = Values::new();
        for &part in parts {
            match (globals.shape(ty), globals.shape(globals[part].ty)) {
                (Shape::Vector { .. }, Shape::Vector { len, .. }) => {
                    members.extend((0..len).filter_map(|index| globals.constant_member(part, index)));
                }
                _ => members.push(part),
            }
        }
        Some(globals.composite(ty, &members))
    }

    pub fn decorations(&mut self, list: &[&[u32]]) -> Decorations {
        self.globals.notes.decorations(|notes| {
            for words in list {
                notes.add(Op::Decorate, &[], words);
            }
        })
    }

    pub fn origin(&mut self, name: Option<&str>) -> Origin {
        self.named(name.filter(|_| self.has_names))
    }

    /// As `origin`, for a name that is kept in any case.
    pub fn named(&mut self, name: Option<&str>) -> Origin {
        let Some(name) = name else { return Origin::NONE };
        let name = self.globals.notes.add(Op::Name, &[], &encode_string(name));
        self.globals.notes.origin(planish_ir::Source { name, ..Default::default() })
    }
}

fn class_of(space: AddressSpace) -> u32 {
    match space {
        AddressSpace::Function => StorageClass::Function,
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::WorkGroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage { .. } => StorageClass::StorageBuffer,
        AddressSpace::Handle => StorageClass::UniformConstant,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
        AddressSpace::RayPayload => StorageClass::RayPayloadKHR,
        AddressSpace::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
    }
}
