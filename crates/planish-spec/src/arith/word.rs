//! The operations that ranges are computed with.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Shl, Shr, Sub};

/// An unsigned number of 64 bits, with the operators and methods of `u64`. The compiler uses only `u64`. The proofs
/// run the same code on a solver's terms, and show too that no operator overflows.
pub trait Word:
    Copy
    + Ord
    + From<u64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    fn checked_add(self, other: Self) -> Option<Self>;
    fn checked_mul(self, other: Self) -> Option<Self>;
    fn saturating_add(self, other: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;
    fn unbounded_shl(self, amount: Self) -> Self;
    fn trailing_zeros(self) -> Self;
    /// The highest 1, and ones in every bit below it.
    fn smeared(self) -> Self;
}

impl Word for u64 {
    #[inline]
    fn checked_add(self, other: u64) -> Option<u64> {
        u64::checked_add(self, other)
    }

    #[inline]
    fn checked_mul(self, other: u64) -> Option<u64> {
        u64::checked_mul(self, other)
    }

    #[inline]
    fn saturating_add(self, other: u64) -> u64 {
        u64::saturating_add(self, other)
    }

    #[inline]
    fn saturating_sub(self, other: u64) -> u64 {
        u64::saturating_sub(self, other)
    }

    #[inline]
    fn unbounded_shl(self, amount: u64) -> u64 {
        if amount < 64 { self << amount } else { 0 }
    }

    #[inline]
    fn trailing_zeros(self) -> u64 {
        u64::trailing_zeros(self).into()
    }

    #[inline]
    fn smeared(self) -> u64 {
        u64::MAX.unbounded_shr(self.leading_zeros())
    }
}
