//! Sets of the leaves of a composite, numbered in the order in which its type lists them.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use planish_ir::{Globals, Shape, Type};

/// A larger composite is live or dead as a whole.
const MAX_LEAVES: u32 = 1024;
/// Enough for those, and for one more bit.
pub const MAX_WORDS: usize = MAX_LEAVES as usize / 64 + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Leaves<const WORDS: usize>(pub [u64; WORDS]);

/// How many leaves of a value of this type are told apart.
#[inline]
pub fn tracked(globals: &Globals, ty: Type) -> u32 {
    let leaves = globals.leaves(ty);
    select_unpredictable((leaves <= MAX_LEAVES) & globals.is_first_class(ty), leaves, 1)
}

/// The first leaf of the part that `path` leads to, and how many it has.
#[inline]
pub fn span(globals: &Globals, mut ty: Type, path: &[u32]) -> Option<(u32, u32)> {
    if let (Shape::Vector { len, .. }, &[index]) = (globals.shape(ty), path) {
        return (index < len).then_some((index, 1));
    }
    let mut first = 0;
    for &index in path {
        let member = globals.member_in_bounds(ty, index)?;
        first += match globals.shape(ty) {
            Shape::Struct => {
                globals.values(ty.0)[..index as usize].iter().map(|&before| globals.leaves(Type(before))).sum()
            }
            _ => index * globals.leaves(member),
        };
        ty = member;
    }
    Some((first, globals.leaves(ty)))
}

impl<const WORDS: usize> Leaves<WORDS> {
    pub const NONE: Self = Leaves([0; WORDS]);
    pub const ALL: Self = Leaves([u64::MAX; WORDS]);

    /// The `count` leaves from `first` on.
    #[inline]
    pub fn run(first: u32, count: u32) -> Self {
        !(Self::ALL << count) << first
    }

    /// As many of `words` as fit.
    #[inline]
    pub fn from_words(words: &[u64]) -> Self {
        Leaves(std::array::from_fn(|index| words.get(index).copied().unwrap_or(0)))
    }

    #[inline]
    pub fn has(self, leaf: u32) -> bool {
        self.word(leaf as usize / 64) >> (leaf % 64) & 1 != 0
    }

    /// The 64 leaves from `first` on, which may be out of range on either side.
    #[inline]
    fn window(self, first: i64) -> u64 {
        let low = first.div_euclid(64) as usize;
        let pair = u128::from(self.word(low.wrapping_add(1))) << 64 | u128::from(self.word(low));
        (pair >> first.rem_euclid(64)) as u64
    }

    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

impl<const WORDS: usize> BitOr for Leaves<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Leaves(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const WORDS: usize> BitAnd for Leaves<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Leaves(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> Not for Leaves<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Leaves(self.0.map(|word| !word))
    }
}

impl<const WORDS: usize> Shl<u32> for Leaves<WORDS> {
    type Output = Self;

    #[inline]
    fn shl(self, leaves: u32) -> Self {
        Leaves(std::array::from_fn(|index| match WORDS {
            1 => self.0[0].unbounded_shl(leaves),
            _ => self.window(index as i64 * 64 - i64::from(leaves)),
        }))
    }
}

impl<const WORDS: usize> Shr<u32> for Leaves<WORDS> {
    type Output = Self;

    #[inline]
    fn shr(self, leaves: u32) -> Self {
        Leaves(std::array::from_fn(|index| match WORDS {
            1 => self.0[0].unbounded_shr(leaves),
            _ => self.window(index as i64 * 64 + i64::from(leaves)),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_cross_words() {
        let members = |leaves: Leaves<3>| (0..192).filter(|&leaf| leaves.has(leaf)).collect::<Vec<_>>();
        for (first, count) in [(0, 1), (63, 2), (64, 64), (5, 130), (0, 192), (191, 1)] {
            assert_eq!(members(Leaves::run(first, count)), (first..first + count).collect::<Vec<_>>());
            assert_eq!(members(Leaves::run(first, count) >> first), (0..count).collect::<Vec<_>>());
        }
    }
}
