//! Conversions between scalar kinds, with the meaning of Rust's `as`.

use planish_ir::{Op, Value};
use planish_spec::arith::{encode_float, mask};

use super::Recorder;
use crate::data::Kind;

impl Recorder {
    pub fn bitcast(&mut self, value: Value, to: Kind) -> Value {
        self.convert(Op::Bitcast, value, to)
    }

    fn convert(&mut self, op: Op, value: Value, to: Kind) -> Value {
        let ty = self.type_like(value, to);
        if ty == self.type_of(value) { value } else { self.emit(op, ty, &[value], &[]) }
    }

    pub fn cast(&mut self, value: Value, to: Kind) -> Value {
        let from = self.kind_of(value);
        match (from, to) {
            _ if from == to => value,
            (Kind::Bool, _) => {
                let ty = self.type_like(value, to);
                let one = if to.is_float() { encode_float(1.0, to.bits()) } else { 1 };
                let [yes, no] = [one, 0].map(|bits| self.globals.constant(ty, bits));
                self.choose(value, yes, no)
            }
            (_, Kind::Bool) => {
                let zero = self.constant_like(value, 0);
                self.test(if from.is_float() { Op::FUnordNotEqual } else { Op::INotEqual }, &[value, zero])
            }
            _ if to.is_float() => {
                self.convert(self.suiting(value, [Op::ConvertUToF, Op::ConvertSToF, Op::FConvert]), value, to)
            }
            // The bounds of the integers are past the range of `f16`.
            (Kind::F16, _) => {
                let wide = self.cast(value, Kind::F32);
                self.saturate(wide, to)
            }
            _ if from.is_float() => self.saturate(value, to),
            _ => {
                let op = if from.is_signed() { Op::SConvert } else { Op::UConvert };
                let resized = self.convert(op, value, Kind::integer(to.bits(), from.is_signed()));
                self.bitcast(resized, to)
            }
        }
    }

    /// A float's whole part, or the nearest integer that `to` has. NaN fails every comparison, and so gives zero.
    fn saturate(&mut self, float: Value, to: Kind) -> Value {
        let (width, digits) = (self.kind_of(float).bits(), to.bits() - u32::from(to.is_signed()));
        let end = 2f64.powi(digits as i32);
        let [low, high, zero] = [if to.is_signed() { -end } else { 0.0 }, end, 0.0]
            .map(|bound| self.constant_like(float, encode_float(bound, width)));
        let within = [self.less(low, float), self.less(float, high)];
        let is_within = self.apply(Op::LogicalAnd, &within);
        let safe = self.choose(is_within, float, zero);
        let mut result = self.convert(if to.is_signed() { Op::ConvertFToS } else { Op::ConvertFToU }, safe, to);
        let ends = [([high, float], mask(digits)), ([float, low], 1 << (to.bits() - 1))];
        for (operands, bits) in ends.into_iter().take(1 + usize::from(to.is_signed())) {
            let (is_past, nearest) = (self.test(Op::FOrdLessThanEqual, &operands), self.constant_like(result, bits));
            result = self.choose(is_past, nearest, result);
        }
        result
    }
}
