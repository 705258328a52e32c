//! Rules for integers of any width, and vectors of them. All arithmetic wraps. A constant operand of
//! a commutative operation is on the right. No rule adds more instructions than it replaces.

use planish_ir::{Marks, Op, Shape, Value};
use planish_spec::arith::{int_binary, mask};

use super::emitter::Emitter;
use crate::analysis::range::Range;

impl Emitter<'_> {
    pub(super) fn integer(&mut self, values: &[Value], width: u32) -> Option<Value> {
        let op = self.inst.op;
        match *values {
            [x] => self.integer_unary(op, x, width),
            [x, y] if self.globals.is_first_class(self.inst.ty) => {
                let constant = self.globals.as_splat(y);
                self.identity(op, x, y, constant, width)
                    .or_else(|| self.cancel(op, x, y))
                    .or_else(|| self.by_range(op, x, y, width))
                    .or_else(|| self.merge_constants(op, x, constant?, width))
            }
            [x, low, high] if matches!(op, Op::UClamp | Op::SClamp) => {
                let at_most = if op == Op::UClamp { Op::ULessThanEqual } else { Op::SLessThanEqual };
                let holds = |a: Value, b: Value| {
                    Range::compare(at_most, self.lanes(a, width), self.lanes(b, width), width) == Some(true)
                };
                (holds(low, x) && holds(x, high)).then(|| self.same_as(x))?
            }
            _ => None,
        }
    }

    /// A range that holds for every component.
    #[inline]
    fn lanes(&self, value: Value, width: u32) -> Range {
        match self.range(value) {
            range if range != Range::ANYTHING => range,
            _ => self.globals.as_splat(value).map_or(Range::full(width), Range::exactly),
        }
    }

    fn integer_unary(&mut self, op: Op, x: Value, width: u32) -> Option<Value> {
        let width_of = |value: Value| match self.globals.scalar_shape(self.ty(value)) {
            Shape::Int { width, .. } => u32::from(width),
            _ => 0,
        };
        match (op, self.definition(x)) {
            (Op::Not, (Op::Not, [a, ..])) | (Op::SNegate, (Op::SNegate, [a, ..])) => self.same_as(a),
            (Op::SNegate, (Op::ISub, [a, b, _])) => self.become_(Op::ISub, &[b, a]),
            (Op::SAbs, _) if self.lanes(x, width).is_non_negative(width) => self.same_as(x),
            // Widened, then cut back to what it was.
            (Op::UConvert | Op::SConvert, (Op::UConvert | Op::SConvert, [a, ..]))
                if width_of(a) == width && width_of(x) > width =>
            {
                (self.ty(a) == self.inst.ty || self.globals.is_first_class(self.inst.ty)).then(|| self.same_as(a))?
            }
            // Cut, with nothing lost, then widened again.
            (Op::UConvert, (Op::UConvert | Op::SConvert, [a, ..]))
                if width_of(a) == width && self.lanes(a, width).max <= mask(width_of(x)) =>
            {
                self.same_as(a)
            }
            _ => None,
        }
    }

    #[inline]
    fn identity(&mut self, op: Op, x: Value, y: Value, constant: Option<u64>, width: u32) -> Option<Value> {
        let ones = mask(width);
        match (op, constant) {
            (Op::IAdd | Op::ISub | Op::BitwiseOr | Op::BitwiseXor, Some(0)) => self.same_as(x),
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, Some(0)) => self.same_as(x),
            (Op::IMul | Op::UDiv | Op::SDiv, Some(1)) => self.same_as(x),
            (Op::IMul | Op::BitwiseAnd, Some(0)) | (Op::UMod | Op::SRem | Op::SMod, Some(1)) => self.constant(0),
            (Op::BitwiseOr, Some(bits)) if bits == ones => self.constant(ones),
            (Op::BitwiseAnd | Op::BitwiseOr | Op::UMin | Op::UMax | Op::SMin | Op::SMax, _) if x == y => {
                self.same_as(x)
            }
            (Op::ISub | Op::BitwiseXor, _) if x == y => self.constant(0),
            _ => None,
        }
    }

    /// An operation that undoes part of one of its operands.
    #[inline]
    fn cancel(&mut self, op: Op, x: Value, y: Value) -> Option<Value> {
        let other = |[a, b, _]: [Value; 3], known: Value| (a == known).then_some(b).or((b == known).then_some(a));
        match op {
            Op::IAdd | Op::BitwiseXor | Op::BitwiseAnd | Op::BitwiseOr => {
                [(x, y), (y, x)].into_iter().find_map(|(x, y)| {
                    match (op, self.definition(x)) {
                        // (a - y) + y, and -a + y
                        (Op::IAdd, (Op::ISub, [a, b, _])) if b == y => self.same_as(a),
                        (Op::IAdd, (Op::SNegate, [a, ..])) => self.become_(Op::ISub, &[y, a]),
                        // (a ^ y) ^ y
                        (Op::BitwiseXor, (Op::BitwiseXor, inner)) => self.same_as(other(inner, y)?),
                        // (a & y) & y, and (a | y) & y, and their duals
                        (Op::BitwiseAnd | Op::BitwiseOr, (inner_op @ (Op::BitwiseAnd | Op::BitwiseOr), inner)) => {
                            other(inner, y).and_then(|_| self.same_as(if inner_op == op { x } else { y }))
                        }
                        _ => None,
                    }
                })
            }
            Op::ISub => match (self.definition(x), self.definition(y)) {
                // (a + y) - y, and x - (x - b)
                ((Op::IAdd, inner), _) if other(inner, y).is_some() => self.same_as(other(inner, y)?),
                (_, (Op::ISub, [a, b, _])) if a == x => self.same_as(b),
                // x - (x / d) * d
                (_, (Op::IMul, [a, b, _])) => [(a, b), (b, a)].into_iter().find_map(|(quotient, divisor)| {
                    let is_quotient = self.definition(quotient) == (Op::UDiv, [x, divisor, Value::NONE]);
                    (is_quotient && self.ty(x) == self.inst.ty).then(|| self.become_(Op::UMod, &[x, divisor]))?
                }),
                _ => None,
            },
            _ => None,
        }
    }

    /// An operation that cannot change one of its operands, given what is known of both.
    #[inline]
    fn by_range(&mut self, op: Op, x: Value, y: Value, width: u32) -> Option<Value> {
        let extreme = |at_most: Op, first: Value, second: Value| {
            let holds = |a: Value, b: Value| {
                Range::compare(at_most, self.lanes(a, width), self.lanes(b, width), width) == Some(true)
                    || (at_most == Op::ULessThanEqual && self.is_tested_at_most(a, b))
            };
            holds(x, y).then_some(first).or(holds(y, x).then_some(second))
        };
        let chosen = match op {
            Op::UMin => extreme(Op::ULessThanEqual, x, y),
            Op::UMax => extreme(Op::ULessThanEqual, y, x),
            Op::SMin => extreme(Op::SLessThanEqual, x, y),
            Op::SMax => extreme(Op::SLessThanEqual, y, x),
            Op::UMod => (self.lanes(x, width).max < self.lanes(y, width).min).then_some(x),
            Op::BitwiseOr => (self.lanes(y, width).may & !self.lanes(x, width).must == 0).then_some(x),
            Op::BitwiseAnd => {
                let kept = self.lanes(y, width);
                // The mask may clear all that one side of an `|` or `^` adds.
                if let (Op::BitwiseOr | Op::BitwiseXor, [a, b, _]) = self.definition(x)
                    && let Some((rest, _)) = [(a, b), (b, a)]
                        .into_iter()
                        .find(|&(_, cleared)| self.lanes(cleared, width).may & kept.may == 0)
                {
                    return self.become_(op, &[rest, y]);
                }
                (self.lanes(x, width).may & !kept.must == 0).then_some(x)
            }
            _ => None,
        };
        self.same_as(chosen?)
    }

    /// Whether an enclosing condition says that `a <= b` without sign. An index that was tested against a
    /// length is at most that length less one.
    fn is_tested_at_most(&self, a: Value, b: Value) -> bool {
        let is_last_index = || match self.definition(b) {
            (Op::ISub, [length, one, _]) if !self.view().marks(b).contains(Marks::RELAXED) => {
                self.globals.as_int(one) == Some(1) && self.facts.gap(a, length) == Some(1)
            }
            _ => false,
        };
        self.facts.gap(a, b).is_some() || is_last_index()
    }

    /// `(a op c1) op c2` as one operation.
    #[inline]
    fn merge_constants(&mut self, op: Op, x: Value, second: u64, width: u32) -> Option<Value> {
        let (inner, [a, b, _]) = self.definition(x);
        if (inner, op, second) == (Op::Not, Op::IAdd, 1) {
            return self.become_(Op::SNegate, &[a]);
        }
        let first = self.globals.as_splat(b.some()?)?;
        let (op, merged) = match (inner, op) {
            (Op::IAdd | Op::ISub, Op::IAdd | Op::ISub) => {
                (inner, int_binary(if inner == op { Op::IAdd } else { Op::ISub }, width, first, second)?)
            }
            (Op::ShiftLeftLogical, Op::ShiftRightLogical) if first == second && first < width.into() => {
                (Op::BitwiseAnd, mask(width) >> first)
            }
            (Op::ShiftRightLogical, Op::ShiftLeftLogical) if first == second && first < width.into() => {
                (Op::BitwiseAnd, mask(width) << first)
            }
            _ if inner != op => return None,
            (Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor, _) => {
                (op, int_binary(op, width, first, second)?)
            }
            (Op::UMin | Op::UMax | Op::SMin | Op::SMax, _) => (op, int_binary(op, width, first, second)?),
            (Op::UDiv, _) => (op, first.checked_mul(second).filter(|&product| product != 0 && product <= mask(width))?),
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, _) => {
                (op, first.checked_add(second).filter(|&sum| sum < width.into())?)
            }
            _ => return None,
        };
        let merged = self.constant(merged)?;
        self.become_(op, &[a, merged])
    }
}
