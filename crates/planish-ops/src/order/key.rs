//! Keys, their orders and their digits.

use planish_gpu::prelude::*;

/// A type with a total order, which is that of an unsigned number made of its bits.
///
/// Integers and `bool` have their usual order, and a pair is ordered by its first field and then by its second. Floats
/// have the order of [`f32::total_cmp`]: -0 is before +0, and a NaN is at the end that its sign points to.
pub trait Key: Data {
    /// How many bits the number has.
    const BITS: u32;

    /// The number's `BITS.div_ceil(32)` words, the lowest first.
    fn words(key: Val<Self>) -> Vec<Val<u32>>;
}

macro_rules! keys {
    ($($ty:ty: $bits:literal, |$key:ident| $words:expr;)*) => {$(
        impl Key for $ty {
            const BITS: u32 = $bits;

            fn words($key: Val<$ty>) -> Vec<Val<u32>> {
                $words
            }
        }
    )*};
}

keys! {
    bool: 1, |key| vec![key.cast()];
    u32: 32, |key| vec![key];
    i32: 32, |key| vec![key.to_bits() ^ (1 << 31)];
    f32: 32, |key| vec![key.to_bits() ^ ((key.bitcast::<i32>() >> 31).to_bits() | (1 << 31))];
    u64: 64, |key| vec![key.cast(), (key >> 32).cast()];
    i64: 64, |key| u64::words(key.to_bits() ^ (1 << 63));
    f64: 64, |key| u64::words(key.to_bits() ^ ((key.bitcast::<i64>() >> 63).to_bits() | (1 << 63)));
}

impl<A: Key, B: Key> Key for (A, B) {
    const BITS: u32 = A::BITS + B::BITS.next_multiple_of(32);

    fn words(key: Val<(A, B)>) -> Vec<Val<u32>> {
        let (first, second) = key.fields();
        [B::words(second), A::words(first)].concat()
    }
}

/// Which way keys are sorted, and by which of their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    is_descending: bool,
    bits: u32,
}

impl Order {
    pub const ASCENDING: Order = Order { is_descending: false, bits: u32::MAX };
    /// The greatest first. Equal keys still keep their order.
    pub const DESCENDING: Order = Order { is_descending: true, bits: u32::MAX };

    /// Ignores all but the lowest `bits` bits of a [`Key`]'s number. A sort makes one pass for each 8.
    pub const fn low_bits(self, bits: u32) -> Order {
        Order { bits, ..self }
    }

    pub(super) fn ranking(self) -> Ranking {
        Ranking { flip: if self.is_descending { u32::MAX } else { 0 }, bits: self.bits }
    }

    /// The digits of a `K`, the lowest first.
    pub(super) fn digits<K: Key>(self) -> impl DoubleEndedIterator<Item = Digit> {
        let bits = self.bits.min(K::BITS);
        (0..bits).step_by(DIGIT_BITS as usize).map(move |low| {
            let mask = (1 << DIGIT_BITS.min(bits - low)) - 1;
            Digit { word: low / 32, shift: low % 32, mask, flip: self.ranking().flip }
        })
    }
}

pub(super) const DIGIT_BITS: u32 = 8;
pub(super) const DIGITS: u32 = 1 << DIGIT_BITS;

/// Some bits of a key. It is an argument, so that one kernel serves every pass and every order.
#[derive(Clone, Copy, Debug, Data)]
pub(super) struct Digit {
    pub word: u32,
    pub shift: u32,
    pub mask: u32,
    pub flip: u32,
}

impl DigitFields {
    pub fn of<K: Key>(self, key: Val<K>) -> Val<u32> {
        let words = K::words(key);
        let word = (1..).zip(&words[1..]).fold(words[0], |word, (i, &other)| self.word.eq(i).select(other, word));
        // The constant lets a compiler see that an array of `DIGITS` needs no bounds check.
        ((word ^ self.flip) >> self.shift) & (self.mask & (DIGITS - 1))
    }
}

/// An [`Order`] as an argument.
#[derive(Clone, Copy, Debug, Data)]
pub(super) struct Ranking {
    pub flip: u32,
    pub bits: u32,
}

impl RankingFields {
    /// The key's digits as the words of one number. A key that comes earlier has a smaller number.
    pub fn of<K: Key>(self, key: Val<K>) -> Vec<Val<u32>> {
        let ranked = |(index, word): (u32, Val<u32>)| {
            let bits = self.bits.min(K::BITS).saturating_sub(index * 32);
            (word ^ self.flip) & bits.lt(32).select::<u32>((1 << bits) - 1, u32::MAX)
        };
        (0..).zip(K::words(key)).map(ranked).collect()
    }
}

/// Compares two numbers that are given as words, the lowest first.
pub(super) fn is_less(a: &[Val<u32>], b: &[Val<u32>]) -> Val<bool> {
    a.iter().zip(b).fold(val(false), |below, (&a, &b)| a.lt(b) | (a.eq(b) & below))
}
