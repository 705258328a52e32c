//! Descriptor heaps. All the descriptors of one type in a heap are a run-time array, on a binding of its own.

use std::collections::BTreeMap;

use planish_spec::{BuiltIn, Decoration, Op};

use super::{Inst, Loader, Result};
use crate::code::{Instruction, address};
use crate::error::unsupported;
use crate::types::{ADDRESS, Shape};
use crate::{Binding, Descriptor, Scalar, TypeId};

#[derive(Default)]
pub struct Heaps {
    /// By binding number: the first region, and the type of an element.
    arrays: BTreeMap<u32, (u64, TypeId)>,
    /// The blocks that buffers may have been taken for, with their storage classes.
    blocks: Vec<(u32, TypeId)>,
}

impl Loader<'_> {
    pub(super) fn is_heap(&self, id: u32) -> bool {
        let built_in = self.module.decoration((id, None), Decoration::BuiltIn);
        matches!(built_in, Some(BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT))
    }

    /// The size of a descriptor, and a binding number that depends only on its type. The sizes differ, so that code
    /// which confuses them shows.
    fn heap_kind(&self, ty: TypeId) -> Result<(u64, u32)> {
        match self.types[ty].shape {
            Shape::Sampler => Ok((8, 0)),
            // `OpTypeBufferEXT` is declared as a pointer.
            Shape::Pointer { class, .. } => Ok((16, class & 0xff)),
            Shape::Image(image) => {
                let flags = [image.ty.is_float(), image.ty == Scalar::Int(64), image.signed];
                let flags = flags.into_iter().chain([image.is_arrayed, image.is_multisampled, image.is_storage]);
                let shape = 1 << 16 | (image.format & 0xff) << 8 | image.dim & 0xff;
                Ok((32, flags.fold(shape, |number, flag| number << 1 | u32::from(flag))))
            }
            _ => unsupported("anything but buffers, images and samplers in a descriptor heap"),
        }
    }

    /// `OpUntypedVariableKHR` and `OpConstantSizeOfEXT`.
    pub(super) fn heap_declaration(&mut self, inst: &Inst<'_>) -> Result<()> {
        let term = match inst.op {
            Op::ConstantSizeOfEXT => {
                let size = self.heap_kind(self.ty(inst.word(0)?)?)?.0;
                self.emit.constant(self.result_component(inst)?, size)
            }
            _ if self.is_heap(inst.id) => self.emit.constant(ADDRESS, 0),
            _ => return unsupported("untyped variables other than descriptor heaps"),
        };
        self.define(inst, vec![term])
    }

    /// An access chain that takes a heap for the array type with this id.
    pub(super) fn heap_element(&mut self, inst: &Inst<'_>, array: u32) -> Result<()> {
        let (&Shape::Array { element, stride, .. }, Op::AccessChain, 2) =
            (&self.types[self.ty(array)?].shape, inst.op, inst.operands.len())
        else {
            return unsupported("a descriptor heap that is not indexed as one array");
        };
        let (size, number) = self.heap_kind(element)?;
        let stride = match self.module.decoration((array, None), Decoration::ArrayStrideIdEXT) {
            Some(id) => self.known(&Inst { operands: &[id], ..*inst }, 0)?,
            None => stride,
        };
        let count = u64::from(Descriptor::MAX_RUNTIME_COUNT);
        if stride % size != 0 || !(1..count).contains(&(stride / size)) {
            return unsupported(format!("a stride of {stride} in a descriptor heap"));
        }
        let first = match self.heaps.arrays.get(&number) {
            Some(&(first, _)) => first,
            None => self.variables.reserve_regions(count),
        };
        self.heaps.arrays.insert(number, (first, element));
        let (base, index) = (self.emit.constant(ADDRESS, address::of_region(first)).row, self.scalar(inst, 1)?);
        let (stride, length) = (address::of_region(stride / size), count / (stride / size));
        let pointer = self.emit.result(ADDRESS, |to| Instruction::Index { to, base, index, stride, length });
        self.define(inst, vec![pointer])
    }

    /// `OpBufferPointerEXT`: a buffer's descriptor is the address of its first byte.
    pub(super) fn buffer_pointer(&mut self, inst: &Inst<'_>) -> Result<()> {
        let (class, pointee) = self.pointer_type(self.ty(inst.ty)?)?;
        if [Decoration::Coherent, Decoration::Volatile].iter().any(|&kind| self.module.has((inst.id, None), kind)) {
            return unsupported("Coherent or Volatile on a pointer into a descriptor heap");
        }
        self.note_heap_block(class, pointee);
        let pointer = self.scalar(inst, 0)?;
        self.define(inst, vec![pointer])
    }

    pub(super) fn note_heap_block(&mut self, class: u32, ty: TypeId) {
        if self.is_block(ty) {
            self.heaps.blocks.push((class, ty));
        }
    }

    /// A descriptor for each array that the code indexes. Buffers have one for each block that they are taken for.
    pub(super) fn heap_descriptors(&mut self) -> Result<Vec<Descriptor>> {
        let Heaps { arrays, mut blocks } = std::mem::take(&mut self.heaps);
        blocks.sort_unstable_by_key(|&(class, ty)| (class, ty.0));
        blocks.dedup();
        let mut descriptors = Vec::new();
        for (binding, (region, element)) in arrays {
            let views: Vec<(u32, TypeId)> = match self.types[element].shape {
                Shape::Pointer { class, .. } => blocks.iter().copied().filter(|block| block.0 == class).collect(),
                _ => vec![(planish_spec::StorageClass::UniformConstant, element)],
            };
            if views.is_empty() {
                return unsupported("a buffer in a descriptor heap that is never taken for a block");
            }
            for (class, element) in views {
                let array = self.types.add(Shape::Array { element, length: None, stride: 0, is_vector: false });
                let descriptor = self.descriptor(0, class, array, region)?;
                descriptors.push(Descriptor { binding: Binding { set: Binding::HEAP_SET, binding }, ..descriptor });
            }
        }
        Ok(descriptors)
    }
}
