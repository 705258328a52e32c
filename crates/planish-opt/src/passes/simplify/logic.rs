//! Rules for booleans, integer comparisons and selects. Comparisons of floats have none: with a NaN,
//! neither `x == x` nor the negation of `<` is what it seems.

use planish_ir::opcodes::{is_int_comparison, mirrored, negated};
use planish_ir::{Class, Op, Shape, Value};
use planish_spec::arith::int_binary;

use super::emitter::Emitter;
use crate::analysis::poison::may_be_poison;

impl Emitter<'_> {
    pub(super) fn logic(&mut self, values: &[Value]) -> Option<Value> {
        match (self.inst.op, values) {
            (Op::LogicalNot, &[x]) => match self.definition(x) {
                (Op::LogicalNot, [a, ..]) => Some(a),
                (op, [a, b, _]) if is_int_comparison(op) => self.become_(negated(op), &[a, b]),
                _ => None,
            },
            (op @ (Op::LogicalAnd | Op::LogicalOr), &[x, y]) => {
                // The value of one operand that decides the whole.
                let dominant = u64::from(op == Op::LogicalOr);
                let negates =
                    |a: Value, b: Value| matches!(self.definition(a), (Op::LogicalNot, [inner, ..]) if inner == b);
                match self.globals.as_splat(y) {
                    Some(bit) => Some(if bit == dominant { y } else { x }),
                    None if negates(x, y) || negates(y, x) => self.constant(dominant),
                    None => (x == y).then_some(x),
                }
            }
            (op @ (Op::LogicalEqual | Op::LogicalNotEqual), &[x, y]) => match self.globals.as_splat(y) {
                Some(bit) if (bit == 1) == (op == Op::LogicalEqual) => Some(x),
                Some(_) => self.become_(Op::LogicalNot, &[x]),
                None => (x == y).then(|| self.constant((op == Op::LogicalEqual).into()))?,
            },
            (op, &[x, y]) if is_int_comparison(op) => self.comparison(op, x, y),
            _ => None,
        }
    }

    fn comparison(&mut self, op: Op, x: Value, y: Value) -> Option<Value> {
        let Shape::Int { width, .. } = self.globals.scalar_shape(self.ty(x)) else { return None };
        let (ty, width) = (self.inst.ty, u32::from(width));
        if x == y {
            return self.constant(int_binary(op, width, 0, 0)?);
        }
        // The same question may have been asked the other way round, or its opposite answered.
        if mirrored(op) != op
            && let Some(same) = self.find(mirrored(op), ty, &[y, x])
        {
            return Some(same);
        }
        let opposite = self.find(negated(op), ty, &[x, y]).or_else(|| self.find(mirrored(negated(op)), ty, &[y, x]));
        if let Some(answer) = opposite.and_then(|opposite| self.range(opposite).constant()) {
            return self.constant(answer ^ 1);
        }
        if op == Op::ULessThan && self.facts.gap(x, y) == Some(1) {
            return self.constant(1);
        }

        let limit = self.globals.as_splat(y)?;
        match self.definition(x) {
            (Op::Select, [condition, a, b]) if self.ty(condition) == ty => {
                let answer = |arm: Value| int_binary(op, width, self.globals.as_splat(arm)?, limit);
                match (answer(a)?, answer(b)?) {
                    (1, 0) => Some(condition),
                    (0, 1) => self.become_(Op::LogicalNot, &[condition]),
                    (both, _) => self.constant(both),
                }
            }
            (Op::ISub | Op::BitwiseXor, [a, b, _]) if limit == 0 && matches!(op, Op::IEqual | Op::INotEqual) => {
                self.become_(op, &[a, b])
            }
            _ => None,
        }
    }

    /// A conversion of a choice between two constants is a choice between the converted constants.
    pub(super) fn convert_choices(&mut self, operand: Value) -> Option<Value> {
        let (Op::Select, [condition, a, b]) = self.definition(operand) else { return None };
        let is_scalar = |ty| matches!(self.globals.shape(ty), Shape::Int { .. } | Shape::Float { .. });
        let is_conversion =
            Class::of(self.inst.op) == Class::Conversion && is_scalar(self.inst.ty) && is_scalar(self.ty(a));
        (is_conversion && self.globals.is_constant(a) && self.globals.is_constant(b)).then_some(())?;
        let converted = [condition, self.globals.evaluate(self.inst, &[a])?, self.globals.evaluate(self.inst, &[b])?];
        self.become_(Op::Select, &converted)
    }

    pub(super) fn select(&mut self, values: &[Value]) -> Option<Value> {
        let &[condition, a, b] = values else { return None };
        if let Some(holds) = self.globals.as_splat(condition) {
            return Some(if holds != 0 { a } else { b });
        }
        if a == b || self.globals.is_undef(b) {
            return Some(a);
        }
        if self.globals.is_undef(a) {
            return Some(b);
        }
        match (self.definition(condition), self.definition(a), self.definition(b)) {
            ((Op::LogicalNot, [inner, ..]), ..) => self.rearrange(Op::Select, &[inner, b, a], &[]),
            (_, (Op::Select, [inner, taken, _]), _) if inner == condition => {
                self.rearrange(Op::Select, &[condition, taken, b], &[])
            }
            (_, _, (Op::Select, [inner, _, taken])) if inner == condition => {
                self.rearrange(Op::Select, &[condition, a, taken], &[])
            }
            _ if self.ty(condition) != self.inst.ty => None,
            _ => match (self.globals.as_splat(a), self.globals.as_splat(b)) {
                (Some(0), Some(1)) => self.become_(Op::LogicalNot, &[condition]),
                (Some(1), Some(0)) => Some(condition),
                (Some(1), _) => self.without_short_circuit(Op::LogicalOr, condition, b),
                (_, Some(0)) => self.without_short_circuit(Op::LogicalAnd, condition, a),
                _ if a == condition => self.without_short_circuit(Op::LogicalOr, condition, b),
                _ if b == condition => self.without_short_circuit(Op::LogicalAnd, condition, a),
                _ => None,
            },
        }
    }

    /// A select stops poison in the operand that it does not choose, and `&&` and `||` do not.
    fn without_short_circuit(&mut self, op: Op, first: Value, second: Value) -> Option<Value> {
        if first != second && may_be_poison(self.view(), second) { None } else { self.become_(op, &[first, second]) }
    }
}
