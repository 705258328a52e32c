//! Arithmetic on what is known of an integer or a boolean: an unsigned interval, and bits that are always 0 or 1.
//!
//! `planish-prove` proves each function here. Where SPIR-V leaves a result undefined, as after a long shift, its
//! range has every value, so a bounds check on it stays.

use super::{Word, mask};
use crate::Op;

pub type Range = RangeOf<u64>;

/// Always `must <= min <= max <= may`, `must` has no bit that `may` lacks, and `may` has none above those of `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RangeOf<W> {
    pub min: W,
    pub max: W,
    /// The bits that may be 1, and those that must be.
    pub may: W,
    pub must: W,
}

impl Range {
    pub const ANYTHING: Range = Range { min: 0, max: u64::MAX, may: u64::MAX, must: 0 };
}

impl<W: Word> RangeOf<W> {
    #[inline]
    pub fn full(width: u32) -> Self {
        Self::bits(mask(width).into(), 0.into())
    }

    #[inline]
    pub fn exactly(bits: W) -> Self {
        Self::bits(bits, bits)
    }

    /// `min` must not exceed `max`.
    #[inline]
    pub fn between(min: W, max: W) -> Self {
        // The bits above the highest one that differs are common to the whole interval.
        let varying = (min ^ max).smeared();
        Self { min, max, may: max | varying, must: min & !varying }
    }

    #[inline]
    fn bits(may: W, must: W) -> Self {
        Self { min: must, max: may, may, must }
    }

    #[inline]
    pub fn constant(self) -> Option<W> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn contains(self, bits: W) -> bool {
        self.min <= bits && bits <= self.max && bits & !self.may == 0.into() && bits & self.must == self.must
    }

    #[inline]
    pub fn is_non_negative(self, width: u32) -> bool {
        self.fits_in(width - 1)
    }

    #[inline]
    pub fn fits_in(self, width: u32) -> bool {
        self.max <= mask(width).into()
    }

    /// Whether every bit that may be 1 in `other` is 1 here.
    #[inline]
    pub fn covers(self, other: Self) -> bool {
        other.may & !self.must == 0.into()
    }

    #[inline]
    pub fn is_disjoint(self, other: Self) -> bool {
        self.may & other.may == 0.into()
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            may: self.may | other.may,
            must: self.must & other.must,
        }
    }

    /// What both say, unless they contradict each other.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (may, must) = (self.may & other.may, self.must | other.must);
        let (min, max) = (self.min.max(other.min).max(must), self.max.min(other.max).min(may));
        (min <= max && must & !may == 0.into()).then_some(Self { min, max, may, must })
    }

    /// Both hold of code that runs, so they contradict each other only in code that does not.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        self.intersection(other).unwrap_or(self)
    }

    /// The answer of an integer comparison, if it is the same for all operands in these ranges.
    #[inline]
    pub fn compare(op: Op, a: Self, b: Self, width: u32) -> Option<bool> {
        let not = |answer: Option<bool>| answer.map(|holds| !holds);
        match op {
            Op::IEqual => a.equals(b),
            Op::INotEqual => not(a.equals(b)),
            Op::ULessThan => a.is_below(b),
            Op::UGreaterThan => b.is_below(a),
            Op::ULessThanEqual => not(b.is_below(a)),
            Op::UGreaterThanEqual => not(a.is_below(b)),
            Op::SLessThan => a.biased(width).is_below(b.biased(width)),
            Op::SGreaterThan => b.biased(width).is_below(a.biased(width)),
            Op::SLessThanEqual => not(b.biased(width).is_below(a.biased(width))),
            Op::SGreaterThanEqual => not(a.biased(width).is_below(b.biased(width))),
            _ => None,
        }
    }

    fn equals(self, other: Self) -> Option<bool> {
        if self.intersection(other).is_none() { Some(false) } else { Some(self.constant()? == other.constant()?) }
    }

    #[inline]
    fn is_below(self, other: Self) -> Option<bool> {
        if self.max < other.min { Some(true) } else { (self.min >= other.max).then_some(false) }
    }

    /// The interval with its sign bit flipped, so that unsigned order on it is signed order on `self`.
    fn biased(self, width: u32) -> Self {
        let sign = W::from(1 << (width - 1));
        if (self.min ^ self.max) & sign == 0.into() {
            Self::between(self.min ^ sign, self.max ^ sign)
        } else {
            Self::full(width)
        }
    }

    /// What `self op other` being true adds to `self`.
    pub fn given(self, op: Op, other: Self, width: u32) -> Self {
        let [zero, one, top, positive] = [0, 1, mask(width), mask(width) >> 1].map(W::from);
        let both_positive = || self.max <= positive && other.max <= positive;
        let within = |min: W, max: W| if min <= max { self.and(Self::between(min, max)) } else { self };
        match op {
            Op::IEqual => self.and(other),
            Op::INotEqual if other.constant() == Some(self.min) => within(self.min.saturating_add(one), top),
            Op::ULessThan => within(zero, other.max.saturating_sub(one)),
            Op::ULessThanEqual => within(zero, other.max),
            Op::UGreaterThan => within(other.min.saturating_add(one), top),
            Op::UGreaterThanEqual => within(other.min, top),
            Op::SLessThan if both_positive() => self.given(Op::ULessThan, other, width),
            Op::SLessThanEqual if both_positive() => self.given(Op::ULessThanEqual, other, width),
            Op::SGreaterThan if other.max <= positive => within(other.min + one, positive),
            Op::SGreaterThanEqual if other.max <= positive => within(other.min, positive),
            _ => self,
        }
    }

    /// The range of `high - low`, where a condition has said that `low + gap <= high` without sign.
    pub fn difference(high: Self, low: Self, gap: W) -> Self {
        Self::between(gap, high.max.saturating_sub(low.min).max(gap))
    }

    /// The range of `UConvert` or `SConvert`.
    #[inline]
    pub fn convert(op: Op, a: Self, from: u32, to: u32) -> Self {
        if from < to && op == Op::SConvert && !a.is_non_negative(from) {
            Self::full(to)
        } else if a.fits_in(to) {
            a
        } else {
            Self::bits(a.may & mask(to).into(), a.must & mask(to).into())
        }
    }

    /// The range of a binary operation on integers of this width.
    #[inline]
    pub fn binary(op: Op, a: Self, b: Self, width: u32) -> Self {
        let full = Self::full(width);
        let [zero, one, top] = [0, 1, mask(width)].map(W::from);
        let multiple = |zeros: W| Self::bits(top.unbounded_shl(zeros) & top, zero);
        let common_multiple = || multiple((a.may | b.may).trailing_zeros());
        let both_positive = || a.is_non_negative(width) && b.is_non_negative(width);
        let is_short_shift = || b.max < u64::from(width).into();
        match op {
            Op::IAdd if a.is_disjoint(b) => {
                Self::between(a.min + b.min, a.max + b.max).and(Self::bits(a.may | b.may, a.must | b.must))
            }
            Op::IAdd => match a.max.checked_add(b.max) {
                Some(max) if max <= top => Self::between(a.min + b.min, max).and(common_multiple()),
                _ => common_multiple(),
            },
            Op::ISub if a.min >= b.max => Self::between(a.min - b.max, a.max - b.min).and(common_multiple()),
            Op::ISub => common_multiple(),
            Op::IMul => {
                let multiple = multiple(a.may.trailing_zeros() + b.may.trailing_zeros());
                match a.max.checked_mul(b.max) {
                    Some(max) if max <= top => Self::between(a.min * b.min, max).and(multiple),
                    _ => multiple,
                }
            }
            Op::UDiv if b.min > zero => Self::between(a.min / b.max, a.max / b.min),
            Op::UMod if b.min > zero => match b.constant() {
                Some(divisor) if divisor & (divisor - one) == zero => {
                    Self::binary(Op::BitwiseAnd, a, Self::exactly(divisor - one), width)
                }
                _ => Self::between(zero, a.max.min(b.max - one)),
            },
            Op::SDiv if both_positive() => Self::binary(Op::UDiv, a, b, width),
            Op::SRem | Op::SMod if both_positive() => Self::binary(Op::UMod, a, b, width),
            Op::BitwiseAnd => Self::bits(a.may & b.may, a.must & b.must).and(Self::between(zero, a.max.min(b.max))),
            Op::BitwiseOr => Self::bits(a.may | b.may, a.must | b.must),
            Op::BitwiseXor => Self::bits((a.may | b.may) & !(a.must & b.must), (a.must & !b.may) | (b.must & !a.may)),
            Op::ShiftLeftLogical if is_short_shift() => {
                let interval = if a.max <= top >> b.max { Self::between(a.min << b.min, a.max << b.max) } else { full };
                let shifted = |shift: W| Self::bits(a.may << shift & top, a.must << shift & top);
                b.constant().map_or(interval, |shift| shifted(shift).and(interval))
            }
            Op::ShiftRightLogical if is_short_shift() => {
                let interval = Self::between(a.min >> b.max, a.max >> b.min);
                b.constant().map_or(interval, |shift| interval.and(Self::bits(a.may >> shift, a.must >> shift)))
            }
            Op::ShiftRightArithmetic if a.is_non_negative(width) => Self::binary(Op::ShiftRightLogical, a, b, width),
            Op::UMin => Self::between(a.min.min(b.min), a.max.min(b.max)),
            Op::UMax => Self::between(a.min.max(b.min), a.max.max(b.max)),
            Op::SMin if both_positive() => Self::binary(Op::UMin, a, b, width),
            Op::SMax if both_positive() => Self::binary(Op::UMax, a, b, width),
            Op::SMax if a.is_non_negative(width) || b.is_non_negative(width) => Self::full(width - 1),
            _ => full,
        }
    }

    /// The range of an operation on three integers, from those of the last two.
    pub fn ternary(op: Op, b: Self, c: Self, width: u32) -> Self {
        let (zero, bits) = (W::from(0), W::from(width.into()));
        match op {
            Op::BitFieldUExtract if c.max > zero && b.max.saturating_add(c.max) <= bits => {
                Self::bits(!(!zero).unbounded_shl(c.max), zero)
            }
            Op::UClamp if b.max <= c.min => Self::between(b.min, c.max),
            Op::SClamp if b.max <= c.min && c.is_non_negative(width) => Self::between(b.min, c.max),
            _ => Self::full(width),
        }
    }
}
