//! Sets of lanes, and the rows that hold a scalar for each.

use std::cell::Cell;

use crate::MAX_INVOCATIONS;
use crate::code::{Code, Row, UNDEFINED};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask([u64; MAX_INVOCATIONS / 64]);

impl Mask {
    pub fn first(count: usize) -> Mask {
        Mask(std::array::from_fn(|word| planish_spec::arith::mask(count.saturating_sub(word * 64).min(64) as u32)))
    }

    #[inline]
    pub fn contains(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    pub fn add(&mut self, other: &Mask) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn is_empty(&self) -> bool {
        *self == Mask::default()
    }
}

/// A set of lanes in the forms that loops want.
#[derive(Default)]
pub struct Active {
    pub mask: Mask,
    /// Rising.
    pub list: Vec<usize>,
}

impl Active {
    pub fn set(&mut self, mask: Mask) {
        if mask == self.mask {
            return;
        }
        self.mask = mask;
        self.list.clear();
        for (index, mut word) in mask.0.into_iter().enumerate() {
            while word != 0 {
                self.list.push(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// How many there are, if they are the first so many. A loop over those can be vectorised.
    #[inline]
    fn dense(&self) -> Option<usize> {
        Some(self.list.len()).filter(|&count| self.list.last().is_none_or(|&last| last + 1 == count))
    }
}

/// The storage of a program's rows.
#[derive(Debug)]
pub struct Registers {
    pub lanes: usize,
    bits: Vec<u64>,
    undefined: Vec<u64>,
}

impl Registers {
    /// With the constants in place.
    pub fn new(code: &Code, lanes: usize) -> Registers {
        let (rows, words) = (code.rows as usize, lanes.div_ceil(64));
        let mut registers = Registers { lanes, bits: vec![0; rows * lanes], undefined: vec![0; rows * words] };
        registers.undefined[UNDEFINED as usize * words..][..words].fill(u64::MAX);
        for &(row, bits) in &code.constants {
            registers.bits[row as usize * lanes..][..lanes].fill(bits);
        }
        registers
    }

    pub fn rows(&mut self) -> Rows<'_> {
        let cells = |words| Cell::<[u64]>::from_mut(words).as_slice_of_cells();
        Rows {
            lanes: self.lanes,
            words: self.lanes.div_ceil(64),
            bits: cells(&mut self.bits),
            undefined: cells(&mut self.undefined),
        }
    }
}

/// The bits of an undefined scalar mean nothing, except that these make it poison.
const POISON: u64 = 0xBAD5_1DE0_F00D_FA11;

/// Shared access to the rows, so that an instruction can read some and write another.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    lanes: usize,
    words: usize,
    bits: &'a [Cell<u64>],
    /// A bit for each lane of each row.
    undefined: &'a [Cell<u64>],
}

impl<'a> Rows<'a> {
    #[inline]
    pub fn bits(self, row: Row) -> &'a [Cell<u64>] {
        &self.bits[row as usize * self.lanes..][..self.lanes]
    }

    #[inline]
    fn undefined(self, row: Row) -> &'a [Cell<u64>] {
        &self.undefined[row as usize * self.words..][..self.words]
    }

    #[inline(always)]
    pub fn get(self, row: Row, lane: usize) -> Option<u64> {
        (self.undefined(row)[lane / 64].get() >> (lane % 64) & 1 == 0).then(|| self.bits(row)[lane].get())
    }

    #[inline(always)]
    pub fn set(self, row: Row, lane: usize, value: Option<u64>) {
        self.bits(row)[lane].set(value.unwrap_or(0));
        let word = &self.undefined(row)[lane / 64];
        word.set(word.get() & !(1 << (lane % 64)) | u64::from(value.is_none()) << (lane % 64));
    }

    /// Poison is undefined, and so is whatever is computed from it, even `poison & 0`.
    pub fn poison(self, row: Row, lane: usize) {
        self.set(row, lane, None);
        self.bits(row)[lane].set(POISON);
    }

    #[inline]
    pub fn is_poison(self, row: Row, lane: usize) -> bool {
        self.bits(row)[lane].get() == POISON && self.get(row, lane).is_none()
    }

    /// Copies one lane, with its poison.
    #[inline]
    pub fn copy_lane(self, to: Row, from: Row, lane: usize) {
        if self.is_poison(from, lane) { self.poison(to, lane) } else { self.set(to, lane, self.get(from, lane)) }
    }

    /// Whether a row is defined in all these lanes.
    #[inline]
    pub fn is_defined(self, row: Row, lanes: &Mask) -> bool {
        self.undefined(row).iter().zip(&lanes.0).all(|(word, lanes)| word.get() & lanes == 0)
    }

    /// Marks a row as defined in these lanes, or as undefined.
    #[inline]
    pub fn mark(self, row: Row, lanes: &Mask, is_defined: bool) {
        for (word, lanes) in self.undefined(row).iter().zip(&lanes.0) {
            word.set(if is_defined { word.get() & !lanes } else { word.get() | lanes });
        }
    }

    /// Marks a row as undefined in those of these lanes in which another is.
    pub fn taint(self, to: Row, from: Row, lanes: &Mask) {
        for ((to, from), lanes) in self.undefined(to).iter().zip(self.undefined(from)).zip(&lanes.0) {
            to.set(to.get() | from.get() & lanes);
        }
    }

    #[inline(always)]
    pub fn fold(self, row: Row, active: &Active, start: u64, step: impl Fn(u64, u64) -> u64) -> u64 {
        let bits = self.bits(row);
        match active.dense() {
            Some(count) => bits[..count].iter().map(Cell::get).fold(start, step),
            None => active.list.iter().map(|&lane| bits[lane].get()).fold(start, step),
        }
    }

    /// The bits that are not the same in all active lanes.
    pub fn varying_bits(self, row: Row, active: &Active) -> u64 {
        let first = self.bits(row)[active.list[0]].get();
        self.fold(row, active, 0, |varying, bits| varying | bits ^ first)
    }

    pub fn copy(self, to: Row, from: Row, active: &Active) {
        self.map(to, [from], active, |[x]| x);
        for ((to, from), lanes) in self.undefined(to).iter().zip(self.undefined(from)).zip(&active.mask.0) {
            to.set(to.get() & !lanes | from.get() & lanes);
        }
    }

    /// Computes the bits of a row from those of others, and leaves what is undefined to the caller.
    #[inline(always)]
    pub fn map<const N: usize>(self, to: Row, from: [Row; N], active: &Active, compute: impl Fn([u64; N]) -> u64) {
        match active.dense() {
            Some(count) => {
                let from = from.map(|row| &self.bits(row)[..count]);
                for (lane, to) in self.bits(to)[..count].iter().enumerate() {
                    to.set(compute(std::array::from_fn(|operand| from[operand][lane].get())));
                }
            }
            None => {
                let (to, from) = (self.bits(to), from.map(|row| self.bits(row)));
                for &lane in &active.list {
                    to[lane].set(compute(std::array::from_fn(|operand| from[operand][lane].get())));
                }
            }
        }
    }
}
