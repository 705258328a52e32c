//! Operators on scalars and vectors. Where SPIR-V leaves a case undefined, they are given a meaning, so that every device
//! agrees. The optimiser removes what that costs wherever the case cannot arise.

use planish_ir::{Op, Value};

use super::Recorder;
use crate::data::{Kind, Layout};

impl Recorder {
    /// An instruction whose result has the type of its first operand.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, self.type_of(operands[0]), operands, &[])
    }

    /// An instruction that gives a boolean for each component.
    pub fn test(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.type_like(operands[0], Kind::Bool);
        self.emit(op, ty, operands, &[])
    }

    /// Of the opcodes for unsigned integers, signed ones and floats, that which suits `value`.
    pub fn suiting(&self, value: Value, [unsigned, signed, float]: [Op; 3]) -> Op {
        match self.kind_of(value) {
            kind if kind.is_float() => float,
            kind if kind.is_signed() => signed,
            _ => unsigned,
        }
    }

    pub fn less(&mut self, a: Value, b: Value) -> Value {
        self.test(self.suiting(a, [Op::ULessThan, Op::SLessThan, Op::FOrdLessThan]), &[a, b])
    }

    /// Chooses between scalars or vectors, by one condition or by one for each component.
    pub fn choose(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let condition = self.splat_like(yes, condition);
        self.build(|b, globals| b.select(globals, condition, yes, no))
    }

    /// Chooses between values of any type.
    pub fn select(&mut self, layout: Layout, condition: Value, yes: Value, no: Value) -> Value {
        match layout {
            Layout::Vector(..) => self.choose(condition, yes, no),
            _ => self.map_scalars(layout, [yes, no], &mut |r, [yes, no]| r.choose(condition, yes, no)),
        }
    }

    /// As in WGSL, an integer division by zero, or one that would overflow, divides by one.
    fn safe_divisor(&mut self, dividend: Value, divisor: Value) -> Value {
        let kind = self.kind_of(divisor);
        let [zero, one, minus_one, lowest] =
            [0, 1, u64::MAX, 1 << (kind.bits() - 1)].map(|bits| self.constant_like(divisor, bits));
        if self.globals.as_splat(divisor).is_some() && divisor != zero && divisor != minus_one {
            return divisor;
        }
        if !kind.is_signed() {
            return self.apply(Op::UMax, &[divisor, one]);
        }
        let overflows = [self.test(Op::IEqual, &[dividend, lowest]), self.test(Op::IEqual, &[divisor, minus_one])];
        let reasons = [self.apply(Op::LogicalAnd, &overflows), self.test(Op::IEqual, &[divisor, zero])];
        let is_undefined = self.apply(Op::LogicalOr, &reasons);
        self.choose(is_undefined, one, divisor)
    }

    pub fn divide(&mut self, a: Value, b: Value) -> Value {
        let op = self.suiting(a, [Op::UDiv, Op::SDiv, Op::FDiv]);
        let b = if op == Op::FDiv { b } else { self.safe_divisor(a, b) };
        self.apply(op, &[a, b])
    }

    /// It has the sign of the dividend. Vulkan's own remainder is undefined for negative operands.
    pub fn remainder(&mut self, a: Value, b: Value) -> Value {
        let kind = self.kind_of(a);
        let b = if kind.is_float() { b } else { self.safe_divisor(a, b) };
        let (quotient, [multiply, subtract]) = if kind.is_float() {
            let quotient = self.apply(Op::FDiv, &[a, b]);
            (self.apply(Op::Trunc, &[quotient]), [Op::FMul, Op::FSub])
        } else if kind.is_signed() {
            (self.apply(Op::SDiv, &[a, b]), [Op::IMul, Op::ISub])
        } else {
            return self.apply(Op::UMod, &[a, b]);
        };
        let multiple = self.apply(multiply, &[quotient, b]);
        self.apply(subtract, &[a, multiple])
    }

    /// The amount is taken modulo the width, as in Rust's `wrapping_shl`.
    pub fn shift(&mut self, op: Op, value: Value, amount: Value) -> Value {
        let mask = self.constant_like(amount, (self.kind_of(value).bits() - 1).into());
        let amount = self.apply(Op::BitwiseAnd, &[amount, mask]);
        let amount = self.splat_like(value, amount);
        self.apply(op, &[value, amount])
    }

    /// The 32-bit words of a scalar integer, low first. Vulkan counts and reverses the bits of no other width.
    pub fn words_of(&mut self, value: Value) -> Vec<Value> {
        let mut words = vec![self.cast(value, Kind::U32)];
        if self.kind_of(value).bits() == 64 {
            let amount = self.globals.u32_constant(32);
            let high = self.apply(Op::ShiftRightLogical, &[value, amount]);
            words.push(self.cast(high, Kind::U32));
        }
        words
    }

    /// The inverse of [`words_of`](Recorder::words_of).
    pub fn join_words(&mut self, words: &[Value], kind: Kind) -> Value {
        let mut joined = words[0];
        if let [low, high] = *words {
            let (low, high, amount) =
                (self.cast(low, Kind::U64), self.cast(high, Kind::U64), self.globals.u32_constant(32));
            let high = self.apply(Op::ShiftLeftLogical, &[high, amount]);
            joined = self.apply(Op::BitwiseOr, &[low, high]);
        }
        self.bitcast(joined, kind)
    }
}
