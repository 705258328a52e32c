//! Turns a `Foreign` instruction into the opcode that resembles it, once that is defined on its operands.

use planish_ir::{Op, Value};

use super::emitter::Emitter;

impl Emitter<'_> {
    pub fn foreign(&mut self, like: Op, values: &[Value]) -> Option<Value> {
        let globals = &*self.globals;
        match (like, values) {
            (Op::Nop, _) => return None,
            (Op::CompositeExtract, &[whole, index]) => {
                let index = u32::try_from(globals.as_int(index)?).ok()?;
                globals.member_in_bounds(self.ty(whole), index)?;
                return self.rearrange(like, &[whole], &[index]);
            }
            (_, &[_, second]) if globals.is_defined_with(like, self.inst.ty, second) => {
                return Some(self.make(like, self.inst.ty, values));
            }
            _ => {}
        }
        let is_known = values.iter().all(|&value| globals.is_constant(value));
        if is_known { self.evaluate(self.inst.with_op(like), values) } else { None }
    }
}
