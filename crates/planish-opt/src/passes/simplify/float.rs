//! Rules for floats. None reassociates, and none forms or splits a fused multiply-add. They assume what
//! Vulkan lets a driver assume, that neither denormals nor the sign of zero need be kept, so all are off
//! for an instruction or a module that asks for more.

use planish_ir::{Inst, Marks, Op, Shape, Value};
use planish_spec::arith::decode_float;

use super::emitter::Emitter;

impl Emitter<'_> {
    pub(super) fn float(&mut self, values: &[Value], width: u32) -> Option<Value> {
        if self.globals.features.strict_floats || self.is_precise(&self.inst) {
            return None;
        }
        match (self.inst.op, values) {
            (op, &[x]) => self.float_unary(op, x, width),
            (op, _) => self.float_identity(op, values, width).or_else(|| self.float_binary(op, values, width)),
        }
    }

    /// A result that is one of the operands, or zero.
    fn float_identity(&mut self, op: Op, values: &[Value], width: u32) -> Option<Value> {
        let is = |value: Value, number: f64| self.is_number(value, width, number);
        // Dropping an operand assumes that it is finite, so not where the program would notice.
        let may_drop = !self.tests_floats;
        match (op, values) {
            (Op::FAdd | Op::FSub, &[x, zero]) | (Op::FAdd, &[zero, x]) if is(zero, 0.0) => Some(x),
            (Op::FMul | Op::FDiv | Op::VectorTimesScalar, &[x, one]) if is(one, 1.0) => Some(x),
            (Op::FMul, &[one, x]) if is(one, 1.0) => Some(x),
            (Op::FMul | Op::VectorTimesScalar, &[x, y]) if may_drop && (is(x, 0.0) || is(y, 0.0)) => self.constant(0),
            (Op::FMix, &[x, _, zero]) if may_drop && is(zero, 0.0) => Some(x),
            (Op::FMix, &[_, y, one]) if may_drop && is(one, 1.0) => Some(y),
            (Op::FMin | Op::FMax | Op::NMin | Op::NMax, &[x, y]) if x == y => Some(x),
            _ => None,
        }
    }

    fn float_binary(&mut self, op: Op, values: &[Value], width: u32) -> Option<Value> {
        let is = |value: Value, number: f64| self.is_number(value, width, number);
        match (op, values) {
            (Op::FSub, &[zero, x]) if is(zero, 0.0) => self.rearrange(Op::FNegate, &[x], &[]),
            (Op::FMul, &[x, y] | &[y, x]) if is(y, -1.0) => self.rearrange(Op::FNegate, &[x], &[]),
            (Op::FMul, &[x, y] | &[y, x]) if self.splatted(y).is_some() => {
                self.rearrange(Op::VectorTimesScalar, &[x, self.splatted(y)?], &[])
            }
            (Op::FAdd | Op::FSub, &[x, y]) if self.may_be(y, Op::FNegate) => {
                let (Op::FNegate, [y, ..]) = self.imprecise_definition(y)? else { return None };
                self.rearrange(if op == Op::FAdd { Op::FSub } else { Op::FAdd }, &[x, y], &[])
            }
            _ => None,
        }
    }

    fn float_unary(&mut self, op: Op, x: Value, width: u32) -> Option<Value> {
        let (inner, [a, ..]) = self.imprecise_definition(x)?;
        match (op, inner) {
            (Op::FNegate, Op::FNegate) => Some(a),
            (Op::FAbs, Op::FNegate | Op::FAbs) => self.rearrange(Op::FAbs, &[a], &[]),
            (Op::Floor | Op::Ceil | Op::Trunc, Op::Floor | Op::Ceil | Op::Trunc | Op::Round | Op::RoundEven) => Some(x),
            // Widened, then rounded back to what it was.
            (Op::FConvert, Op::FConvert) if self.ty(a) == self.inst.ty => {
                let Shape::Float { width: between } = self.globals.scalar_shape(self.ty(x)) else { return None };
                (u32::from(between) > width).then_some(a)
            }
            _ => None,
        }
    }

    fn is_precise(&self, inst: &Inst) -> bool {
        self.globals.notes.marks(inst.decorations).contains(Marks::PRECISE)
    }

    fn imprecise_definition(&self, value: Value) -> Option<(Op, [Value; 3])> {
        (!self.is_precise(self.view().inst(value))).then(|| self.definition(value))
    }

    #[inline(always)]
    fn is_number(&self, value: Value, width: u32, number: f64) -> bool {
        self.globals.as_splat(value).is_some_and(|bits| decode_float(bits, width) == number)
    }

    /// The scalar that is every component of a constructed vector.
    #[inline(always)]
    fn splatted(&self, vector: Value) -> Option<Value> {
        let (Op::CompositeConstruct, [first, rest @ ..]) = self.view().definition(vector) else { return None };
        let is_scalar = matches!(self.view().shape(*first), Shape::Float { .. });
        (is_scalar && rest.iter().all(|other| other == first)).then_some(*first)
    }
}
