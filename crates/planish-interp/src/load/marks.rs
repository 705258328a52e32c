//! Finds what a module tells a driver about each access to shared memory or to a descriptor.

use planish_spec::{Decoration, ImageOperands, MemoryAccess, Op, StorageClass};

use super::instruction::{is_atomic, is_named};
use super::module::Target;
use super::variables::is_private;
use super::{Inst, Loader, Result};
use crate::code::{Instruction, Marks};
use crate::types::Shape;
use crate::{Accesses, NonUniform};

/// The memory operands that restrict a driver, each with the image operand of the same meaning.
const OPERANDS: [(u32, u32); 4] = [
    (MemoryAccess::Volatile, ImageOperands::VolatileTexel),
    (MemoryAccess::MakePointerAvailable, ImageOperands::MakeTexelAvailable),
    (MemoryAccess::MakePointerVisible, ImageOperands::MakeTexelVisible),
    (MemoryAccess::NonPrivatePointer, ImageOperands::NonPrivateTexel),
];

impl Loader<'_> {
    /// Emits an [`Instruction::Access`] if this instruction is an access, and follows `NonUniform` towards one.
    pub(super) fn mark_access(&mut self, inst: &Inst<'_>) -> Result<()> {
        let mask = |index: usize| inst.operands.get(index).copied().unwrap_or(0);
        let of_pointer = |index| OPERANDS.iter().fold(0, |all, (operand, _)| all | operand & mask(index));
        let of_image = |index| OPERANDS.iter().filter(|(_, texel)| texel & mask(index) != 0).map(|pair| pair.0).sum();
        match inst.op {
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::SampledImage | Op::Image => {
                self.follow_non_uniform(inst, inst.operands);
            }
            Op::ImageTexelPointer => self.follow_non_uniform(inst, &[inst.word(0)?]),
            Op::Load => {
                self.follow_non_uniform(inst, &[inst.word(0)?]);
                self.emit_access(inst.word(0)?, false, of_pointer(1));
                let (qualifiers, ty) = (self.qualifiers_of(inst.word(0)?), self.ty(inst.ty)?);
                if qualifiers != 0 && matches!(self.types[ty].shape, Shape::Image(_)) {
                    self.qualifiers.insert(inst.id, qualifiers);
                }
            }
            Op::TraceRayKHR | Op::TraceRayMotionNV | Op::TraceNV | Op::TraceMotionNV => self.use_scene(inst, 0)?,
            Op::RayQueryInitializeKHR => self.use_scene(inst, 1)?,
            Op::Store => self.emit_access(inst.word(0)?, true, of_pointer(2)),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV | Op::CooperativeMatrixLoadTensorNV => {
                self.emit_access(inst.word(0)?, false, of_pointer(3));
            }
            Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => {
                self.emit_access(inst.word(0)?, true, of_pointer(4));
            }
            Op::CooperativeMatrixStoreTensorNV => self.emit_access(inst.word(0)?, true, of_pointer(3)),
            Op::CopyMemory => {
                // The source has the target's operands, unless its own follow them.
                let with_parameter =
                    MemoryAccess::Aligned | MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible;
                let second = 3 + (mask(2) & with_parameter).count_ones() as usize;
                self.emit_access(
                    inst.word(1)?,
                    false,
                    of_pointer(if second < inst.operands.len() { second } else { 2 }),
                );
                self.emit_access(inst.word(0)?, true, of_pointer(2));
            }
            Op::ImageRead | Op::ImageSparseRead => self.emit_access(inst.word(0)?, false, of_image(2)),
            Op::ImageWrite => self.emit_access(inst.word(0)?, true, of_image(3)),
            Op::ImageSparseTexelsResident => {}
            op if is_atomic(op) || op == Op::ArrayLength || is_named(op, "Image") => {
                let id = inst.word(0)?;
                self.push_access(id, Marks { non_uniform: self.non_uniform(id), writes: false, operands: None });
            }
            _ => {}
        }
        Ok(())
    }

    fn use_scene(&mut self, inst: &Inst<'_>, operand: usize) -> Result<()> {
        let (handle, mark) = (self.scalar(inst, operand)?.row, self.non_uniform(inst.word(operand)?));
        self.emit.push(Instruction::UseScene { handle, mark });
        Ok(())
    }

    fn non_uniform(&self, id: u32) -> NonUniform {
        if self.module.has((id, None), Decoration::NonUniform) {
            NonUniform::OnOperand
        } else if self.after_non_uniform.contains(&id) {
            NonUniform::Earlier
        } else {
            NonUniform::Absent
        }
    }

    fn follow_non_uniform(&mut self, inst: &Inst<'_>, sources: &[u32]) {
        if sources.iter().any(|&id| self.non_uniform(id) != NonUniform::Absent) {
            self.after_non_uniform.insert(inst.id);
        }
    }

    pub(super) fn qualifiers_of(&self, id: u32) -> u32 {
        self.qualifiers.get(&id).copied().unwrap_or(0) | self.decorated_qualifiers((id, None))
    }

    pub(super) fn decorated_qualifiers(&self, target: Target) -> u32 {
        let bit = |decoration: u32, bit: u32| if self.module.has(target, decoration) { bit } else { 0 };
        bit(Decoration::Coherent, Accesses::COHERENT) | bit(Decoration::Volatile, Accesses::VOLATILE)
    }

    fn emit_access(&mut self, id: u32, writes: bool, operands: u32) {
        let operands = operands | self.qualifiers_of(id);
        self.push_access(id, Marks { non_uniform: self.non_uniform(id), writes, operands: Some(operands) });
    }

    fn push_access(&mut self, id: u32, marks: Marks) {
        // Lowering the instruction itself reports an operand that is missing.
        let Some(value) = self.values.get(&id) else { return };
        let is_shared = match self.types[value.ty].shape {
            // To load an image or a sampler is not yet to access it.
            Shape::Pointer { class, .. } => !is_private(class) && class != StorageClass::UniformConstant,
            Shape::Image(_) | Shape::SampledImage(_) => true,
            _ => false,
        };
        if is_shared {
            value.terms.iter().for_each(|term| self.emit.push(Instruction::Access { pointer: term.row, marks }));
        }
    }
}
