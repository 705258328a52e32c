//! What a module uses that calls for a capability.

use planish_spec::enablers::Feature;
use planish_spec::grammar::{Enumeration, Kind};
use planish_spec::{Capability as C, Decoration, Dim, GroupOperation, MemoryModel, Op, Scope, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::Result;
use crate::edit::binary::{Instruction, instructions};
use crate::edit::operands::Grammar;

#[derive(Default)]
pub struct Needs {
    pub features: FxHashSet<Feature>,
    /// The capabilities that the prose asks for.
    stated: FxHashSet<u32>,
    /// The types that hold an 8-bit scalar, and those that hold a 16-bit one.
    narrow: [FxHashSet<u32>; 2],
    /// The structs decorated `BufferBlock`, and arrays of them.
    buffer_blocks: FxHashSet<u32>,
    /// The storage image types without a format, and their values.
    formatless: FxHashSet<u32>,
    /// The first word of each ordinary constant.
    constants: FxHashMap<u32, u32>,
    spec_constants: FxHashSet<u32>,
    pointees: FxHashMap<u32, u32>,
    has_atomics: bool,
    has_vulkan_memory_model: bool,
    /// The execution model of each entry point.
    stages: FxHashSet<u32>,
}

/// For 8 and for 16 bits, the capabilities for storage buffers, uniform buffers, push constants and stage interfaces.
const STORAGE: [&[u32]; 2] = [
    &[C::StorageBuffer8BitAccess, C::UniformAndStorageBuffer8BitAccess, C::StoragePushConstant8],
    &[
        C::StorageBuffer16BitAccess,
        C::UniformAndStorageBuffer16BitAccess,
        C::StoragePushConstant16,
        C::StorageInputOutput16,
    ],
];

impl Needs {
    pub fn of(words: &[u32]) -> Result<Needs> {
        let (grammar, mut needs) = (Grammar::of(words), Needs::default());
        for inst in instructions(words).filter(|inst| inst.op != Op::Capability) {
            if let Some(capability) = of_group_arithmetic(inst) {
                needs.stated.insert(capability);
                continue;
            }
            needs.features.insert(Feature::Op(grammar.extended(inst).map_or(inst.op, |info| info.op)));
            // The scope of `MakePointerVisible` and its kin is among the ids after such a mask.
            let (mut scopes, mut after_mask) = (Vec::new(), false);
            grammar.walk(inst, |index, kind| match (kind, inst.operands[index]) {
                (Kind::Opcode, word) => {
                    needs.features.insert(Feature::Op(Op(word as u16)));
                }
                (Kind::Enum(index), word) if Enumeration::get(index).is_mask => {
                    let bits = (0..u32::BITS).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
                    needs.features.extend(bits.map(|bit| Feature::Case(index, bit)));
                    after_mask = matches!(Enumeration::get(index).name, "MemoryAccess" | "ImageOperands");
                }
                (Kind::Enum(index), word) => {
                    needs.features.insert(Feature::Case(index, word));
                }
                (Kind::Id, id) if after_mask => scopes.push(id),
                _ => {}
            })?;
            let name = inst.op.name().unwrap_or_default();
            let after_result =
                &inst.operands[usize::from(inst.result().is_some()) + usize::from(inst.result_type().is_some())..];
            if name.starts_with("Atomic") {
                needs.has_atomics = true;
                scopes.extend(after_result.get(1));
            } else if name.contains("Barrier") {
                scopes.extend(after_result);
            }
            for scope in scopes {
                needs.note_scope(scope);
            }
            needs.note(inst);
        }
        Ok(needs)
    }

    fn note_scope(&mut self, id: u32) {
        for (scope, capability) in [
            (Scope::Device, C::VulkanMemoryModelDeviceScope),
            (Scope::Subgroup, C::GroupNonUniform),
            (Scope::ShaderCallKHR, C::RayTracingKHR),
        ] {
            let applies = scope != Scope::Device || self.has_vulkan_memory_model;
            if applies && (self.constants.get(&id) == Some(&scope) || self.spec_constants.contains(&id)) {
                self.stated.insert(capability);
            }
        }
    }

    fn note(&mut self, inst: Instruction) {
        const UNKNOWN_FORMAT: u32 = 0;
        /// The ray flags `SkipTrianglesKHR` and `SkipAABBsKHR`.
        const SKIP_PRIMITIVES: u32 = 0x300;
        /// An image's `Sampled` operand, where it is used with a sampler and so is no storage image.
        const SAMPLED: u32 = 1;
        if inst.result_type().is_some_and(|ty| self.formatless.contains(&ty)) {
            self.formatless.extend(inst.result());
        }
        let stated = match (inst.op, inst.operands) {
            (Op::TypeInt | Op::TypeFloat, &[id, width, ..]) => return self.note_scalar(id, inst.op, width),
            (Op::TypeImage, &[id, _, dim, _, arrayed, multisampled, sampled, format, ..]) if sampled != SAMPLED => {
                if format == UNKNOWN_FORMAT && dim != Dim::SubpassData {
                    self.formatless.insert(id);
                }
                if arrayed != 0 && multisampled != 0 { Some(C::ImageMSArray) } else { None }
            }
            (Op::ImageRead | Op::ImageSparseRead, [_, _, image, ..]) if self.formatless.contains(image) => {
                Some(C::StorageImageReadWithoutFormat)
            }
            (Op::ImageWrite, [image, ..]) if self.formatless.contains(image) => Some(C::StorageImageWriteWithoutFormat),
            (Op::GroupNonUniformRotateKHR, [_, _, _, _, _, _cluster_size]) => Some(C::GroupNonUniformClustered),
            (Op::RayQueryInitializeKHR, &[_, _, flags, ..])
            | (Op::TraceRayKHR | Op::TraceNV | Op::TraceRayMotionNV | Op::TraceMotionNV, &[_, flags, ..]) => {
                // Flags are values, which may be known only at run time.
                let may_skip = self.constants.get(&flags).is_none_or(|flags| flags & SKIP_PRIMITIVES != 0);
                if may_skip { Some(C::RayTraversalPrimitiveCullingKHR) } else { None }
            }
            (op, _) if op.name().is_some_and(|name| name.starts_with("HitObject")) => {
                Some(C::RayTraversalPrimitiveCullingKHR)
            }
            _ => return self.note_declaration(inst),
        };
        self.stated.extend(stated);
    }

    fn note_scalar(&mut self, id: u32, op: Op, width: u32) {
        if let 8 | 16 = width {
            self.narrow[width as usize / 16].insert(id);
        }
        self.stated.extend(match (op, width) {
            (Op::TypeInt, 8) => Some(C::Int8),
            (Op::TypeInt, 16) => Some(C::Int16),
            (Op::TypeInt, 64) => Some(C::Int64),
            (Op::TypeFloat, 16) => Some(C::Float16),
            (Op::TypeFloat, 64) => Some(C::Float64),
            _ => None,
        });
    }

    fn note_declaration(&mut self, inst: Instruction) {
        match (inst.op, inst.operands) {
            (Op::MemoryModel, &[_, model]) => self.has_vulkan_memory_model = model == MemoryModel::Vulkan,
            (Op::EntryPoint, &[stage, ..]) => {
                self.stages.insert(stage);
            }
            (Op::Decorate, &[id, Decoration::BufferBlock]) => {
                self.buffer_blocks.insert(id);
            }
            (Op::Constant, &[_, id, word, ..]) => {
                self.constants.insert(id, word);
            }
            (Op::SpecConstant | Op::SpecConstantOp, &[_, id, ..]) => {
                self.spec_constants.insert(id);
            }
            (Op::TypePointer, &[id, class, pointee]) => {
                self.pointees.insert(id, pointee);
                // Only the variable tells a uniform buffer from a storage buffer of the old kind.
                self.note_storage(
                    if class == StorageClass::Uniform { StorageClass::StorageBuffer } else { class },
                    pointee,
                );
            }
            (Op::Variable, &[ty, _, StorageClass::Uniform, ..]) => {
                if let Some(&block) = self.pointees.get(&ty).filter(|block| !self.buffer_blocks.contains(block)) {
                    self.note_storage(StorageClass::Uniform, block);
                }
            }
            (Op::TypeStruct, [id, members @ ..]) => self.note_composite(*id, members),
            (Op::TypeArray | Op::TypeRuntimeArray, &[id, element, ..]) => {
                self.note_composite(id, &[element]);
                if self.buffer_blocks.contains(&element) {
                    self.buffer_blocks.insert(id);
                }
            }
            (Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeMatrix, &[id, element, ..]) => {
                self.note_composite(id, &[element]);
            }
            _ => {}
        }
    }

    fn note_composite(&mut self, id: u32, members: &[u32]) {
        for narrow in &mut self.narrow {
            if members.iter().any(|member| narrow.contains(member)) {
                narrow.insert(id);
            }
        }
    }

    fn note_storage(&mut self, class: u32, ty: u32) {
        let position = match class {
            StorageClass::Function | StorageClass::Private | StorageClass::Workgroup => return,
            StorageClass::Uniform => 1,
            StorageClass::PushConstant => 2,
            StorageClass::Input | StorageClass::Output => 3,
            _ => 0,
        };
        for (narrow, storage) in self.narrow.iter().zip(STORAGE) {
            if narrow.contains(&ty) {
                self.stated.extend(storage.get(position));
            }
        }
    }

    /// Whether the capabilities that the grammar lists for a feature each enable it. Not so for a float atomic,
    /// where the type decides, or for a built-in or a mode, where the stage does.
    fn any_enabler_serves(&self, feature: Feature) -> bool {
        match feature {
            Feature::Op(op) => !matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT),
            Feature::Case(..) => self.stages.len() == 1,
        }
    }

    /// The capabilities that the module needs, given those that it enables. It may overestimate.
    pub fn capabilities(&self, enabled: &[u32]) -> FxHashSet<u32> {
        let mut needed = self.stated.clone();
        let mut choices = Vec::new();
        for &feature in &self.features {
            let enablers: Vec<u32> = feature.capabilities().filter(|capability| enabled.contains(capability)).collect();
            if enablers.len() > 1 && self.any_enabler_serves(feature) {
                choices.push(enablers);
            } else {
                needed.extend(enablers);
            }
        }
        choices.retain(|enablers| !enablers.iter().any(|capability| needed.contains(capability)));
        needed.extend(choices.into_iter().flatten());
        if self.has_atomics && needed.contains(&C::Int64) {
            needed.insert(C::Int64Atomics);
        }
        // These may reach memory of any class without a pointer type that says what is there.
        let is_untyped =
            [C::UntypedPointersKHR, C::CooperativeMatrixKHR, C::CooperativeMatrixNV, C::CooperativeVectorNV]
                .iter()
                .any(|capability| needed.contains(capability) && enabled.contains(capability));
        let arithmetic: [&[u32]; 2] = [&[C::Int8], &[C::Int16, C::Float16]];
        for ((narrow, storage), arithmetic) in self.narrow.iter().zip(STORAGE).zip(arithmetic) {
            // Without arithmetic on it, a type may be declared only if it can be stored somewhere.
            let is_storage_only = arithmetic.iter().any(|each| needed.contains(each) && !enabled.contains(each));
            let is_stored = storage.iter().any(|each| needed.contains(each) && enabled.contains(each));
            if !narrow.is_empty() && (is_untyped || (is_storage_only && !is_stored)) {
                needed.extend(storage);
            }
        }
        needed
    }
}

/// The one capability that a subgroup's reduction or scan needs. The grammar lists those of all its forms.
fn of_group_arithmetic(inst: Instruction) -> Option<u32> {
    if !Feature::Op(inst.op).capabilities().any(|capability| capability == C::GroupNonUniformArithmetic) {
        return None;
    }
    Some(match *inst.operands.get(3)? {
        GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => {
            C::GroupNonUniformArithmetic
        }
        GroupOperation::ClusteredReduce => C::GroupNonUniformClustered,
        _ => C::GroupNonUniformPartitionedEXT,
    })
}
