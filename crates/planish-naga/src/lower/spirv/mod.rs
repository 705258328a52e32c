//! What only SPIR-V input needs: declarations that it leaves to be inferred, the inputs and outputs of
//! stages, and the instructions that a module from naga carries as `Foreign` ones.

mod atomics;
mod casts;
mod collectives;
mod declarations;
mod expansions;
mod global_uses;
mod images;
mod stages;

use naga::{Expression, Statement};
use planish_ir::{Class, Op, Value};

pub use global_uses::GlobalUses;
pub use stages::Outputs;

use super::function::Lowering;
use crate::error::{Result, lacks};
use crate::operands::Expr;

fn is_image_operation(op: Op) -> bool {
    matches!(Class::of(op), Class::ImageHandle | Class::ImageSample | Class::ImageAccess | Class::ImageQuery)
}

/// Whether an opcode is for [`Lowering::special`].
pub fn is_special(op: Op) -> bool {
    Class::of(op) == Class::Atomic
        || is_image_operation(op)
        || needs_uniformity(op)
        || matches!(op, Op::MemoryBarrier | Op::ArrayLength | Op::CopyMemory | Op::Modf | Op::Frexp)
        || matches!(op, Op::DemoteToHelperInvocation | Op::Nop)
}

pub fn needs_uniformity(op: Op) -> bool {
    matches!(Class::of(op), Class::Derivative | Class::Subgroup)
        || matches!(op, Op::ControlBarrier | Op::ImageSampleImplicitLod | Op::ImageSampleDrefImplicitLod)
}

impl Lowering<'_, '_> {
    pub fn special(&mut self, at: Value) -> Result<Option<Expr>> {
        let (op, values) = (self.view.op(at), self.view.values(at));
        match (op, values) {
            _ if Class::of(op) == Class::Atomic => return self.atomic(at),
            _ if is_image_operation(op) => return self.image_operation(at),
            _ if Class::of(op) == Class::Subgroup => return self.subgroup_operation(at).map(Some),
            (_, &[only]) if Class::of(op) == Class::Derivative => return self.derivative(op, only).map(Some),
            (Op::ControlBarrier | Op::MemoryBarrier, _) => self.barrier(at)?,
            (Op::ArrayLength, &[block]) => {
                let array = self.value(block).and_then(|block| self.extract(block, self.view.literals(at)))?;
                let len = self.emit(Expression::ArrayLength(array));
                return self.typed(len, naga::ScalarKind::Uint, self.view.ty(at)).map(Some);
            }
            (Op::CopyMemory, &[target, source, ..]) => {
                let value = if self.is_value(source) { self.value(source)? } else { self.read(at, source)? };
                self.write(target, Some(value))?;
            }
            (Op::Modf | Op::Frexp, &[whole, pointer]) => {
                let ty = self.view.globals.pointee(self.view.ty(pointer)).unwrap_or(self.view.ty(at));
                let [fraction, rest] = self.split(op == Op::Modf, whole, ty)?;
                self.write(pointer, Some(rest))?;
                return Ok(Some(fraction));
            }
            (Op::DemoteToHelperInvocation, _) => self.push(Statement::Kill),
            (Op::Nop, _) => {}
            _ => return Err(lacks(format!("Op{op}"))),
        }
        Ok(None)
    }
}
