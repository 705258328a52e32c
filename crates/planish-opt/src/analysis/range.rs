//! The range of a scalar integer or boolean in the IR. [`Range`] has the arithmetic, which is proved.

use planish_ir::opcodes::is_int_comparison;
use planish_ir::{Class, Globals, Inst, Marks, Op, Role, Shape, Type, Value, View};
pub use planish_spec::arith::Range;

use super::built_ins;

/// The width of a scalar integer, or 1 for a boolean.
#[inline]
pub fn width_of(globals: &Globals, ty: Type) -> Option<u32> {
    match globals.shape(ty) {
        Shape::Int { width, .. } => Some(width.into()),
        Shape::Bool => Some(1),
        _ => None,
    }
}

#[inline]
pub fn of_type(globals: &Globals, ty: Type) -> Range {
    width_of(globals, ty).map_or(Range::ANYTHING, Range::full)
}

/// A constant's value, or else anything of its type.
#[inline]
pub fn of_global(globals: &Globals, global: Value) -> Range {
    let Some(width) = width_of(globals, globals[global].ty) else { return Range::ANYTHING };
    globals.as_bits(global).map_or_else(|| Range::full(width), Range::exactly)
}

/// The range of an instruction's result, given a way to ask for those of its operands.
#[inline]
pub fn of_instruction(
    view: View,
    inst: &Inst,
    operands: &[Value],
    literals: &[u32],
    range: impl Fn(Value) -> Range,
) -> Range {
    let Some(width) = width_of(view.globals, inst.ty) else { return Range::ANYTHING };
    let full = Range::full(width);
    // A relaxed operation may see only the low bits of its operands.
    if view.globals.notes.marks(inst.decorations).contains(Marks::RELAXED) {
        return full;
    }
    let operand_width = || view.globals.int_width(view.ty(operands[0]));
    match (inst.op, operands) {
        (Op::Select, &[_, a, b]) => range(a).union(range(b)),
        (Op::CopyObject, &[a]) => range(a),
        (Op::Bitcast, &[a]) if operand_width() == Some(width) => range(a),
        (op @ (Op::UConvert | Op::SConvert), &[a]) => {
            operand_width().map_or(full, |from| Range::convert(op, range(a), from, width))
        }
        (Op::Load | Op::CompositeExtract, &[source]) if width == 32 => {
            built_ins::limit_of_read(view, inst.op, source, literals).map_or(full, |max| Range::between(0, max.into()))
        }
        (Op::BitCount, _) => Range::between(0, 64),
        (op @ (Op::BitFieldUExtract | Op::UClamp | Op::SClamp), &[_, b, c]) => {
            Range::ternary(op, range(b), range(c), width)
        }
        (op, &[a, b]) if is_int_comparison(op) => operand_width()
            .and_then(|width| Range::compare(op, range(a), range(b), width))
            .map_or(full, |answer| Range::exactly(answer.into())),
        (op, &[a, b]) if width > 1 && matches!(Class::of(op), Class::Integer | Class::Shift | Class::Bitwise) => {
            Range::binary(op, range(a), range(b), width)
        }
        _ => full,
    }
}

/// The range of a value wherever it is computed, from a few levels of its definition.
pub fn of_value(view: View, value: Value) -> Range {
    fn within(view: View, value: Value, depth: u32) -> Range {
        if !value.is_local() {
            of_global(view.globals, value)
        } else if depth == 0 || view.body.role(value) != Role::Plain {
            of_type(view.globals, view.ty(value))
        } else {
            of_instruction(view, view.inst(value), view.values(value), view.literals(value), |operand| {
                within(view, operand, depth - 1)
            })
        }
    }
    within(view, value, 4)
}
