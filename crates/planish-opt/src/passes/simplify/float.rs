//! Rules for floats. None reassociates, and none forms or splits a fused multiply-add. They assume what
//! Vulkan lets a driver assume, that neither denormals nor the sign of zero need be kept, so all are off
//! for an instruction or a module that asks for more.

use planish_ir::{Marks, Op, Shape, Value};
use planish_spec::arith::decode_float;

use super::emitter::Emitter;

impl Emitter<'_> {
    pub(super) fn float(&mut self, values: &[Value], width: u32) -> Option<Value> {
        let is_precise = |decorations| self.globals.notes.marks(decorations).contains(Marks::PRECISE);
        if self.globals.features.strict_floats || is_precise(self.inst.decorations) {
            return None;
        }
        let definition = |value: Value| {
            if is_precise(self.view().inst(value).decorations) {
                (Op::Nop, [Value::NONE; 3])
            } else {
                self.definition(value)
            }
        };
        let is = |value: Value, number: f64| {
            self.globals.as_splat(value).is_some_and(|bits| decode_float(bits, width) == number)
        };
        let splat = |value: Value| match self.view().definition(value) {
            (Op::CompositeConstruct, [first, rest @ ..]) if rest.iter().all(|other| other == first) => {
                Some(*first).filter(|&first| matches!(self.view().shape(first), Shape::Float { .. }))
            }
            _ => None,
        };
        match (self.inst.op, values) {
            (Op::FAdd | Op::FSub, &[x, zero]) | (Op::FAdd, &[zero, x]) if is(zero, 0.0) => Some(x),
            (Op::FMul | Op::FDiv | Op::VectorTimesScalar, &[x, one]) | (Op::FMul, &[one, x]) if is(one, 1.0) => Some(x),
            // This also assumes a finite operand, so not where the program would notice.
            (Op::FMul | Op::VectorTimesScalar, &[x, y]) if (is(x, 0.0) || is(y, 0.0)) && !self.tests_floats => self.constant(0),
            (Op::FSub, &[zero, x]) if is(zero, 0.0) => self.rearrange(Op::FNegate, &[x], &[]),
            (Op::FMul, &[x, y] | &[y, x]) if is(y, -1.0) => self.rearrange(Op::FNegate, &[x], &[]),
            (Op::FMul, &[x, y] | &[y, x]) if splat(y).is_some() => self.rearrange(Op::VectorTimesScalar, &[x, splat(y)?], &[]),
            (Op::FMix, &[x, _, zero]) if is(zero, 0.0) && !self.tests_floats => Some(x),
            (Op::FMix, &[_, y, one]) if is(one, 1.0) && !self.tests_floats => Some(y),
            (Op::FMin | Op::FMax | Op::NMin | Op::NMax, &[x, y]) if x == y => Some(x),
            (op @ (Op::FAdd | Op::FSub), &[x, y]) => match definition(y) {
                (Op::FNegate, [y, ..]) => self.rearrange(if op == Op::FAdd { Op::FSub } else { Op::FAdd }, &[x, y], &[]),
                _ => None,
            },
            (op, &[x]) => match (op, definition(x)) {
                (Op::FNegate, (Op::FNegate, [a, ..])) => Some(a),
                (Op::FAbs, (Op::FNegate | Op::FAbs, [a, ..])) => self.rearrange(Op::FAbs, &[a], &[]),
                (Op::Floor | Op::Ceil | Op::Trunc, (Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::RoundEven, _)) => Some(x),
                // Widened, then rounded back to what it was.
                (Op::FConvert, (Op::FConvert, [a, ..])) if self.ty(a) == self.inst.ty => {
                    matches!(self.globals.scalar_shape(self.ty(x)), Shape::Float { width: wider } if u32::from(wider) > width).then_some(a)
                }
                _ => None,
            },
            _ => None,
        }
    }
}
