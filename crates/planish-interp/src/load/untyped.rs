//! Untyped pointers. Each access says what type it takes the pointee for, and is then lowered as a typed one.

use planish_spec::Op;

use super::instruction::is_atomic;
use super::variables::is_private;
use super::{Inst, Loader, Result, Value};
use crate::TypeId;
use crate::error::{malformed, unsupported};
use crate::types::Shape;

impl Loader<'_> {
    /// Lowers an instruction if it goes through an untyped pointer, and says whether it did.
    pub(super) fn untyped_access(&mut self, inst: &Inst<'_>) -> Result<bool> {
        let typed_op = match inst.op {
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => Op::AccessChain,
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => Op::PtrAccessChain,
            Op::UntypedArrayLengthKHR => Op::ArrayLength,
            _ => {
                let Some(pointee) = self.accessed_type(inst)? else { return Ok(false) };
                return self.with_pointee(inst, pointee).map(|()| true);
            }
        };
        let (pointee, typed) = (self.ty(inst.word(0)?)?, Inst { op: typed_op, operands: inst.rest(1), ..*inst });
        if self.is_heap(typed.word(0)?) {
            return self.heap_element(&typed, inst.word(0)?).map(|()| true);
        }
        let base = self.operand(&typed, 0)?;
        self.note_heap_block(self.pointer_type(base.ty)?.0, pointee);
        self.with_pointee(&typed, pointee)?;
        if typed_op != Op::ArrayLength {
            self.forget_pointee(inst)?;
        }
        Ok(true)
    }

    fn is_untyped(&self, inst: &Inst<'_>, operand: usize) -> bool {
        let value = inst.operands.get(operand).and_then(|id| self.values.get(id));
        let pointee = value.and_then(|value| self.pointer_type(value.ty).ok());
        pointee.is_some_and(|(_, pointee)| matches!(self.types[pointee].shape, Shape::Void))
    }

    /// The type that a load, a store or an atomic operation moves, if its pointer is untyped.
    fn accessed_type(&mut self, inst: &Inst<'_>) -> Result<Option<TypeId>> {
        if !self.has_untyped_pointers || !(self.is_untyped(inst, 0) || self.is_untyped(inst, 1)) {
            return Ok(None);
        }
        let ty = match inst.op {
            Op::CopyMemory
            | Op::CooperativeMatrixLoadKHR
            | Op::CooperativeMatrixStoreKHR
            | Op::CooperativeMatrixLoadTensorNV
            | Op::CooperativeMatrixStoreTensorNV => {
                return unsupported(format!("Op{} through an untyped pointer", inst.op));
            }
            _ if !self.is_untyped(inst, 0) => return Ok(None),
            Op::Store => self.operand(inst, 1)?.ty,
            Op::AtomicStore => self.operand(inst, 3)?.ty,
            op if op == Op::Load || is_atomic(op) => self.ty(inst.ty)?,
            _ => return Ok(None),
        };
        if matches!(self.types[ty].shape, Shape::Void) { malformed("it accesses nothing") } else { Ok(Some(ty)) }
    }

    /// Lowers an instruction as if its first operand pointed at this type.
    fn with_pointee(&mut self, inst: &Inst<'_>, pointee: TypeId) -> Result<()> {
        let (id, pointer) = (inst.word(0)?, self.operand(inst, 0)?);
        let Shape::Pointer { class, stride, .. } = self.types[pointer.ty].shape else {
            return malformed("a pointer is expected");
        };
        if is_private(class) {
            return unsupported("untyped pointers to private variables");
        }
        let ty = self.types.add(Shape::Pointer { class, pointee, stride });
        self.values.insert(id, Value { ty, ..pointer.clone() });
        let outcome = self.instruction(inst);
        self.values.insert(id, pointer);
        outcome
    }

    /// Gives the result of an access chain its declared type, which is untyped.
    fn forget_pointee(&mut self, inst: &Inst<'_>) -> Result<()> {
        let result = self.value(inst.id)?;
        let pointee = self.pointer_type(result.ty)?.1;
        // A matrix in a block has a type of its own, with the layout that its member gives. That would be lost.
        if matches!(self.types[pointee].shape, Shape::Array { .. }) {
            self.spend(self.type_ids.len() as u64 / 16)?;
            if self.type_ids.values().all(|&declared| declared != pointee) {
                return unsupported("untyped pointers to matrices");
            }
        }
        self.define(inst, result.terms.to_vec())
    }
}
