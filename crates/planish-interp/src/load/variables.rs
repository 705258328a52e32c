//! Gives each variable its place: rows, workgroup memory, or a region that the caller binds.

use std::ops::Range;

use planish_spec::{Decoration, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::round_to_word;
use super::module::Target;
use super::ray_tracing::is_payload;
use super::{Inst, Loader, Result};
use crate::code::{Instruction, address};
use crate::error::{malformed, unsupported};
use crate::interface::case_name;
use crate::types::{ADDRESS, Shape};
use crate::{Binding, Decorations, Descriptor, DescriptorKind, TypeId};

/// Devices have 64 KiB at most.
const MAX_WORKGROUP_BYTES: u64 = 1 << 20;

enum Resource {
    Descriptors(Vec<Descriptor>),
    PushConstants(TypeId),
    /// The id of a variable that passes between ray-tracing shaders.
    Payload(u32),
    /// An input or an output of a stage.
    Port,
}

/// The variables that the caller provides.
#[derive(Default)]
pub struct Variables {
    unused: FxHashMap<u32, Resource>,
    used: Vec<Resource>,
    regions: u64,
    /// The built-in members that an access chain leads to, and the structs that are stored whole.
    pub used_built_ins: FxHashSet<Target>,
}

impl Variables {
    pub fn note_use(&mut self, id: u32) {
        self.used.extend(self.unused.remove(&id));
    }

    pub fn is_used(&self, id: u32) -> bool {
        !self.unused.contains_key(&id)
    }

    pub fn used_payloads(&self) -> Vec<u32> {
        self.used
            .iter()
            .filter_map(|resource| if let &Resource::Payload(id) = resource { Some(id) } else { None })
            .collect()
    }

    /// The first of `count` new regions.
    pub fn reserve_regions(&mut self, count: u64) -> u64 {
        self.regions += count;
        address::FIRST_DESCRIPTOR + self.regions - count
    }

    /// The descriptors, by binding, and the type of the push constants.
    pub fn into_used(self, heaps: Vec<Descriptor>) -> (Vec<Descriptor>, Option<TypeId>) {
        let (mut descriptors, mut push_constants) = (heaps, None);
        for resource in self.used {
            match resource {
                Resource::Descriptors(each) => descriptors.extend(each),
                Resource::PushConstants(ty) => push_constants = Some(ty),
                Resource::Payload(_) | Resource::Port => {}
            }
        }
        descriptors.sort_by_key(|descriptor| (descriptor.binding, descriptor.region));
        (descriptors, push_constants)
    }
}

/// Whether each invocation has its own variables of this class, which then live in rows.
pub fn is_private(class: u32) -> bool {
    matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Input | StorageClass::Output)
        || is_payload(class)
}

/// Whether variables of this class have a binding.
pub fn is_bound(class: u32) -> bool {
    matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant)
        || class == StorageClass::ShaderRecordBufferKHR
}

impl Loader<'_> {
    /// The storage class and the pointee of a pointer type.
    pub(super) fn pointer_type(&self, ty: TypeId) -> Result<(u32, TypeId)> {
        match self.types[ty].shape {
            Shape::Pointer { class, pointee, .. } => Ok((class, pointee)),
            _ => malformed("a pointer is expected"),
        }
    }

    pub(super) fn define_pointer(
        &mut self,
        inst: &Inst<'_>,
        pointee: TypeId,
        pointer: crate::code::Term,
    ) -> Result<()> {
        let mut ty = self.ty(inst.ty)?;
        // The declared type knows nothing of the strides of matrices.
        if let Shape::Pointer { class, pointee: declared, stride } = self.types[ty].shape
            && declared != pointee
        {
            ty = self.types.add(Shape::Pointer { class, pointee, stride });
        }
        self.define_as(inst.id, ty, vec![pointer])
    }

    pub(super) fn global_variable(&mut self, inst: &Inst<'_>) -> Result<()> {
        let (class, pointee) = self.pointer_type(self.ty(inst.ty)?)?;
        if is_payload(class) {
            self.variables.unused.insert(inst.id, Resource::Payload(inst.id));
        }
        if matches!(inst.word(0)?, StorageClass::Input | StorageClass::Output) {
            self.variables.unused.insert(inst.id, Resource::Port);
        }
        let address = match class {
            _ if is_private(class) => return self.private_variable(inst),
            _ if self.is_shared_interface(inst.word(0)?) => self.shared_interface_variable(inst, pointee)?,
            StorageClass::Workgroup => self.workgroup_variable(inst, pointee)?,
            StorageClass::PushConstant => {
                self.variables.unused.insert(inst.id, Resource::PushConstants(pointee));
                address::of_region(address::PUSH_CONSTANTS)
            }
            _ if is_bound(class) => match self.acceleration_structure(inst.id, pointee) {
                Some(handle) => handle,
                None => self.bound_variable(inst.id, class, pointee)?,
            },
            _ => return unsupported(format!("the storage class {}", case_name("StorageClass", class))),
        };
        let pointer = self.emit.constant(ADDRESS, address);
        self.define(inst, vec![pointer])
    }

    pub(super) fn private_variable(&mut self, inst: &Inst<'_>) -> Result<()> {
        let (class, pointee) = self.pointer_type(self.ty(inst.ty)?)?;
        let first = self.emit.code.rows;
        let terms = self.fresh(pointee)?;
        if inst.operands.len() > 1 {
            let initial = self.terms(inst, 1)?;
            self.emit.copy(&terms, &initial);
        } else if class != StorageClass::Input && !self.is_given(class) {
            self.emit.push(Instruction::Undefine { rows: first..first + terms.len() as u32 });
        }
        let pointer = self.emit.constant(ADDRESS, first.into());
        self.define(inst, vec![pointer])
    }

    fn workgroup_variable(&mut self, inst: &Inst<'_>, ty: TypeId) -> Result<u64> {
        // Workgroup blocks all overlay each other, and an entry point that has one has no other workgroup variables.
        let is_block =
            matches!(self.types[ty].shape, Shape::Struct { id, .. } if self.module.has((id, None), Decoration::Block));
        let start = if is_block { 0 } else { self.needs.workgroup_bytes as u64 };
        let span = self.reserve_workgroup_memory(start, ty)?;
        if !is_block {
            self.needs.workgroup_variables.push(start..start + self.types.size(ty));
        }
        // The only initialiser that Vulkan allows is null.
        if inst.operands.len() > 1 {
            self.needs.zeroed.push(span);
        }
        Ok(address::of_region(address::WORKGROUP) + start)
    }

    pub(super) fn reserve_workgroup_memory(&mut self, start: u64, ty: TypeId) -> Result<Range<usize>> {
        let end = round_to_word(start.saturating_add(self.types.size(ty)));
        if end > MAX_WORKGROUP_BYTES {
            return unsupported(format!("more than {MAX_WORKGROUP_BYTES} bytes of workgroup memory"));
        }
        self.needs.workgroup_bytes = self.needs.workgroup_bytes.max(end as usize);
        Ok(start as usize..end as usize)
    }

    /// Notes a variable with a binding, and gives its address.
    fn bound_variable(&mut self, id: u32, class: u32, ty: TypeId) -> Result<u64> {
        let mut descriptors = Vec::new();
        self.flatten_descriptors(id, class, ty, &mut descriptors)?;
        let first = descriptors.first().map_or(0, |descriptor| descriptor.region);
        for descriptor in &mut descriptors {
            descriptor.binding.binding = descriptor.binding.binding.wrapping_add((descriptor.region - first) as u32);
        }
        self.variables.unused.insert(id, Resource::Descriptors(descriptors));
        Ok(address::of_region(first))
    }

    /// DXC leaves HLSL's structs of resources whole. Their members take the bindings that follow the variable's.
    fn flatten_descriptors(&mut self, id: u32, class: u32, ty: TypeId, into: &mut Vec<Descriptor>) -> Result<()> {
        let innermost = self.types.innermost(ty);
        let is_struct = matches!(self.types[innermost].shape, Shape::Struct { .. }) && !self.is_block(innermost);
        let is_of_resources = is_struct && self.lay_out_descriptors(ty).is_some();
        self.spend(16 * u64::from(self.types[ty].depth))?;
        match self.types[ty].shape {
            Shape::Struct { ref members, .. } if is_of_resources => {
                members.clone().iter().try_for_each(|member| self.flatten_descriptors(id, class, member.ty, into))
            }
            Shape::Array { element, length: Some(length), .. } if is_of_resources => {
                (0..length).try_for_each(|_| self.flatten_descriptors(id, class, element, into))
            }
            _ if is_of_resources => unsupported("a run-time array of structs of resources"),
            _ => {
                let descriptor = self.descriptor(id, class, ty, self.variables.regions + address::FIRST_DESCRIPTOR)?;
                let regions = self.lay_out_descriptors(ty).map_or(0, |(_, regions)| regions);
                self.variables.reserve_regions(regions);
                into.push(descriptor);
                Ok(())
            }
        }
    }

    /// Describes a descriptor or an array of them, which starts at this region and has a variable's decorations.
    pub(super) fn descriptor(&mut self, variable: u32, class: u32, ty: TypeId, region: u64) -> Result<Descriptor> {
        let (module, mut lengths, mut element) = (self.module, Vec::new(), ty);
        while let Shape::Array { element: inner, length, .. } = self.types[element].shape {
            lengths.push(length);
            element = inner;
        }
        self.spend(lengths.len() as u64)?;
        let is_read_only = |target| module.has(target, Decoration::NonWritable);
        let mut is_uniform = false;
        let (kind, is_writable, block_name) = match self.types[element].shape {
            Shape::Struct { id, ref members } if class != StorageClass::UniformConstant => {
                let is_storage =
                    class == StorageClass::StorageBuffer || module.has((id, None), Decoration::BufferBlock);
                is_uniform = !is_storage;
                let has_writable = !(0..members.len() as u32).all(|member| is_read_only((id, Some(member))));
                (DescriptorKind::Buffer(element), is_storage && has_writable, module.name((id, None)))
            }
            Shape::Image(image) | Shape::SampledImage(image) => (DescriptorKind::Image(image), image.is_storage, None),
            Shape::Sampler => (DescriptorKind::Sampler, false, None),
            _ => return unsupported("uniforms outside a block"),
        };

        let Some((_, regions)) = self.lay_out_descriptors(ty) else {
            return unsupported("a buffer that is not a block");
        };
        if region + regions >= address::FIRST_PHYSICAL {
            return unsupported(format!("more than {} descriptors", address::FIRST_PHYSICAL));
        }

        let number = |decoration| module.decoration((variable, None), decoration).unwrap_or(0);
        let whole = Decorations::default().with(|decoration| module.decoration((variable, None), decoration));
        let members = match &self.types[element].shape {
            Shape::Struct { id, members } => (0..)
                .zip(members)
                .map(|(index, member)| (member.offset, whole.with(|kind| module.decoration((*id, Some(index)), kind))))
                .collect(),
            _ => vec![(0, whole)],
        };
        self.spend(members.len() as u64)?;
        self.needs.has_descriptor_arrays |= !lengths.is_empty();
        let binding = match class {
            StorageClass::ShaderRecordBufferKHR => Binding::SHADER_RECORD,
            _ => Binding { set: number(Decoration::DescriptorSet), binding: number(Decoration::Binding) },
        };
        Ok(Descriptor {
            binding,
            name: module.name((variable, None)).or(block_name).unwrap_or_default(),
            kind,
            count: (!lengths.contains(&None)).then_some(regions as u32),
            is_writable: is_writable && !is_read_only((variable, None)),
            is_readable: !module.has((variable, None), Decoration::NonReadable),
            is_uniform,
            has_sampler: matches!(self.types[element].shape, Shape::SampledImage(_)),
            members,
            region,
        })
    }
}
