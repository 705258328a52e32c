//! Functions of numbers and of bits. Each has the name and the meaning of Rust's, to the precision that Vulkan gives.

use planish_ir::Op;

use super::operators::{Operand, arithmetic};
use super::values::{IntoVal, Val, val};
use crate::data::{Float, Integer, Kind, Number, Scalar, Transcendental, Unsigned, Vec2, Vec4};

/// Methods that are one instruction.
macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*) $op:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(self $(, $operand: impl Operand<T>)*) -> Self {
            Val::compute([self.handle $(, $operand.into_operand().handle)*], |r, operands| r.apply(Op::$op, &operands))
        }
    )*};
}

impl<T: Number> Val<T> {
    /// If one operand is NaN, it gives the other.
    #[track_caller]
    pub fn min(self, other: impl Operand<T>) -> Self {
        self.binary(other, |r, a, b| arithmetic(r, [Op::UMin, Op::SMin, Op::NMin], a, b))
    }

    /// If one operand is NaN, it gives the other.
    #[track_caller]
    pub fn max(self, other: impl Operand<T>) -> Self {
        self.binary(other, |r, a, b| arithmetic(r, [Op::UMax, Op::SMax, Op::NMax], a, b))
    }

    /// `self.max(low).min(high)`
    #[track_caller]
    pub fn clamp(self, low: impl Operand<T>, high: impl Operand<T>) -> Self {
        self.max(low).min(high)
    }

    #[track_caller]
    pub fn abs(self) -> Self {
        match T::KIND {
            kind if kind.is_float() => self.convert(Op::FAbs),
            kind if kind.is_signed() => self.convert(Op::SAbs),
            _ => self,
        }
    }

    /// As [`select`](Val::select), for scalars and vectors alike.
    #[track_caller]
    fn unless(self, condition: Val<T::Bool>, other: Self) -> Self {
        Val::compute([condition.handle, other.handle, self.handle], |r, [it, yes, no]| r.choose(it, yes, no))
    }
}

impl<T: Unsigned> Val<T> {
    #[track_caller]
    pub fn div_ceil(self, divisor: impl Operand<T>) -> Self {
        let divisor = divisor.into_operand();
        self / divisor + (self % divisor).min(T::ONE)
    }

    #[track_caller]
    pub fn saturating_add(self, other: impl Operand<T>) -> Self {
        self + (!self).min(other)
    }

    #[track_caller]
    pub fn saturating_sub(self, other: impl Operand<T>) -> Self {
        self - self.min(other)
    }
}

impl<T: Integer + Scalar> Val<T> {
    #[track_caller]
    pub fn count_ones(self) -> Val<u32> {
        let mut count = val(0);
        for word in self.to_words() {
            count += word.convert::<u32>(Op::BitCount);
        }
        count
    }

    #[track_caller]
    pub fn leading_zeros(self) -> Val<u32> {
        let mut count = val(0);
        for word in self.to_words() {
            // The highest set bit of zero is given as -1.
            count = 31 - word.convert::<u32>(Op::FindUMsb) + word.eq(0).select::<u32>(count, 0);
        }
        count
    }

    #[track_caller]
    pub fn trailing_zeros(self) -> Val<u32> {
        let mut count = val(0);
        for word in self.to_words().into_iter().rev() {
            count = word.convert::<u32>(Op::FindILsb).min(32) + word.eq(0).select::<u32>(count, 0);
        }
        count
    }

    #[track_caller]
    pub fn reverse_bits(self) -> Self {
        Val::compute([self.handle], |r, [value]| {
            let words: Vec<_> = r.words_of(value).iter().rev().map(|&word| r.apply(Op::BitReverse, &[word])).collect();
            r.join_words(&words, T::KIND)
        })
    }

    #[track_caller]
    pub fn rotate_left(self, amount: impl IntoVal<u32>) -> Self {
        let amount = amount.into_val();
        let operands = [self.handle, (0 - amount).handle];
        self << amount | Val::<T>::compute(operands, |r, [value, back]| r.shift(Op::ShiftRightLogical, value, back))
    }

    #[track_caller]
    pub fn rotate_right(self, amount: impl IntoVal<u32>) -> Self {
        self.rotate_left(0 - amount.into_val())
    }
}

impl Val<u32> {
    /// The high half of the 64-bit product. It needs no 64-bit integers.
    #[track_caller]
    pub fn mul_high(self, other: impl IntoVal<u32>) -> Self {
        let halves: Val<(u32, u32)> = Val::compute([self.handle, other.into_val().handle], |r, operands| {
            let ty = r.ty(<(u32, u32) as crate::Data>::LAYOUT);
            r.emit(Op::UMulExtended, ty, &operands, &[])
        });
        halves.member(1)
    }

    /// Reads each half as an `f16`, the low one first. It needs no `f16` on the device.
    #[track_caller]
    pub fn unpack_f16(self) -> Val<Vec2<f32>> {
        self.convert(Op::UnpackHalf2x16)
    }

    /// Reads each byte as a number from 0 to 1, the low one first.
    #[track_caller]
    pub fn unpack_unorm8(self) -> Val<Vec4<f32>> {
        self.convert(Op::UnpackUnorm4x8)
    }
}

impl Val<Vec2<f32>> {
    /// The inverse of [`unpack_f16`](Val::unpack_f16).
    #[track_caller]
    pub fn pack_f16(self) -> Val<u32> {
        self.convert(Op::PackHalf2x16)
    }
}

impl Val<Vec4<f32>> {
    /// The inverse of [`unpack_unorm8`](Val::unpack_unorm8). It clamps.
    #[track_caller]
    pub fn pack_unorm8(self) -> Val<u32> {
        self.convert(Op::PackUnorm4x8)
    }
}

impl<T: Float> Val<T> {
    instructions! {
        floor() Floor;
        ceil() Ceil;
        trunc() Trunc;
        round_ties_even() RoundEven;
        sqrt() Sqrt;
        /// `1 / self.sqrt()`
        inverse_sqrt() InverseSqrt;
        /// `self * factor + addend`. A device may round once or twice.
        mul_add(factor, addend) Fma;
    }

    #[track_caller]
    pub fn fract(self) -> Self {
        self - self.trunc()
    }

    /// Halves go away from zero.
    #[track_caller]
    pub fn round(self) -> Self {
        let whole = self.trunc();
        whole.unless((self - whole).abs().ge(T::from_f64(0.5)), whole + self.convert::<T>(Op::FSign))
    }

    /// The value that is the share `t` of the way to `other`.
    #[track_caller]
    pub fn lerp(self, other: impl Operand<T>, t: impl Operand<T>) -> Self {
        self + (other.into_operand() - self) * t
    }

    #[track_caller]
    pub fn is_nan(self) -> Val<T::Bool> {
        self.convert(Op::IsNan)
    }

    #[track_caller]
    pub fn is_infinite(self) -> Val<T::Bool> {
        self.convert(Op::IsInf)
    }
}

impl<T: Transcendental> Val<T> {
    instructions! {
        exp() Exp;
        exp2() Exp2;
        ln() Log;
        log2() Log2;
        /// `self` must not be negative.
        powf(exponent) Pow;
        sin() Sin;
        cos() Cos;
        tan() Tan;
        asin() Asin;
        acos() Acos;
        atan() Atan;
        atan2(x) Atan2;
        sinh() Sinh;
        cosh() Cosh;
    }

    #[track_caller]
    pub fn tanh(self) -> Self {
        // A device may divide two exponentials that have overflowed, so clamp to where the result rounds to one.
        let flat = T::from_f64(if T::KIND == Kind::F16 { 5.0 } else { 10.0 });
        self.convert::<T>(Op::Tanh).unless(self.abs().gt(flat), self.convert(Op::FSign))
    }
}
