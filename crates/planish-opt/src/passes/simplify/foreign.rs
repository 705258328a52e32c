//! Turns a `Foreign` instruction into the opcode that resembles it, once that is defined on its operands.

use planish_ir::{Op, Value};

use super::emitter::Emitter;

impl Emitter<'_> {
    pub fn foreign(&mut self, like: Op, values: &[Value]) -> Option<Value> {
        let globals = &*self.globals;
        let width = globals.int_width(globals.scalar_type(self.inst.ty));
        let is_defined = match (like, values) {
            (Op::Nop, _) => return None,
            (Op::CompositeExtract, &[whole, index]) => {
                let index = u32::try_from(globals.as_int(index)?).ok()?;
                globals.member_in_bounds(self.ty(whole), index)?;
                return self.rearrange(like, &[whole], &[index]);
            }
            (Op::UDiv | Op::UMod | Op::SDiv | Op::SRem, &[_, divisor]) => {
                globals.as_splat(divisor).is_some_and(|bits| bits != 0 && Some(bits.count_ones()) != width)
            }
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[_, amount]) => {
                globals.as_splat(amount).is_some_and(|bits| Some(bits) < width.map(u64::from))
            }
            _ => false,
        };
        if is_defined {
            return self.become_(like, values);
        }
        let is_known = values.iter().all(|&value| globals.is_constant(value));
        is_known.then(|| self.globals.evaluate(self.inst.with_op(like), values))?
    }
}
