//! Whether a value may be *poison*, as a long shift or a function outside its domain gives.
//!
//! Poison is harmless until something branches on it or indexes with it. It spreads through every operation, `&&`
//! and `||` included, and only a select or a phi that chooses another value stops it. So code that leaves its guard
//! may compute poison, but must not let it reach a condition or an address.

use planish_ir::opcodes::may_give_poison;
use planish_ir::{Class, Marks, Memory, Op, Role, Shape, Value, View};

use super::range;

/// How many instructions are looked at for one answer.
const MAX_VISITS: u32 = 16;

pub fn may_be_poison(view: View, value: Value) -> bool {
    let mut visits = MAX_VISITS;
    !is_defined(view, value, &mut visits)
}

fn is_defined(view: View, value: Value, visits: &mut u32) -> bool {
    if !value.is_local() {
        // Other rules take any value for an undefined one, poison included.
        return !matches!(view.op(value), Op::Undef | Op::PoisonKHR | Op::SpecConstantOp);
    }
    if *visits == 0 || view.body.role(value) != Role::Plain || !view.is_transparent(view.inst(value)) {
        return false;
    }
    *visits -= 1;
    match view.op(value) {
        Op::FreezeKHR | Op::ArrayLength => true,
        // Any other memory holds what the shader stored, if anything.
        Op::Load => view.place(view.values(value)[0]).memory == Memory::CONSTANT,
        _ => is_total(view, value) && view.values(value).iter().all(|&operand| is_defined(view, operand, visits)),
    }
}

/// Whether an instruction gives poison only if it is given poison.
fn is_total(view: View, at: Value) -> bool {
    // A float mode may make poison of a NaN, and a promise not to wrap of an overflow.
    if view.marks(at).intersects(Marks::PRECISE | Marks::NO_WRAP) {
        return false;
    }
    let op = view.op(at);
    if Class::of(op) != Class::Shift {
        return !may_give_poison(op);
    }
    let amount = view.values(at)[1];
    view.globals.is_defined_with(op, view.ty(at), amount)
        || matches!(view.shape(at), Shape::Int { width, .. } if range::of_value(view, amount).max < width.into())
}
