//! Sets of small integers, as one bit for each.

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::sequence::{Element, Input, Reader};
use crate::{OnDevice, Reduce, Result, Sequence, Tuning};

/// A row of bits on a device. Each word holds 32, the first in its lowest place, and the rest of the last word is zero.
///
/// ```
/// # use planish_ops::prelude::*;
/// let device = Device::best()?;
/// let even = Bitset::pack(iota(&device, 100).map(|i| (i % 2).eq(0)))?;
/// let mut chosen = Bitset::zeros(&device, 100)?;
/// chosen.insert(&device.upload(&[3, 4, 10])?)?;
/// assert_eq!(even.intersection(&chosen)?.count_ones()?.get()?, 2);
/// # Ok::<(), planish_ops::Error>(())
/// ```
///
/// A `&Bitset` is a [`Sequence`] of `bool`s. Each operation takes one pass over its input.
///
/// # Errors
/// Each operation fails if the device does, and those on two sets if their lengths differ.
#[derive(Debug)]
pub struct Bitset {
    words: Buffer<u32>,
    len: u32,
}

impl Bitset {
    pub fn zeros(device: &Device, len: u32) -> Result<Bitset> {
        Ok(Bitset { words: device.zeros(len.div_ceil(32))?, len })
    }

    /// The first `len` bits of these words, of which there must be just enough.
    pub fn from_words(words: impl Sequence<Item = u32>, len: u32) -> Result<Bitset> {
        check_shape("Bitset::from_words", "the number of words", len.div_ceil(32), words.length()?)?;
        let trimmed = words.enumerate().map_with(len, |(index, word), len| {
            word.pack() & index.lt(len / 32).select::<u32>(u32::MAX, (1 << (len % 32)) - 1)
        });
        Ok(Bitset { words: trimmed.collect()?, len })
    }

    /// A bit for each element.
    pub fn pack(bits: impl Sequence<Item = bool>) -> Result<Bitset> {
        // An invocation takes 32 elements, which may be too many if it has to loop for each.
        let is_costly = Tuning::to_read(bits)? != Tuning::of(bits.device());
        if is_costly { Bitset::pack_words(&bits.collect()?) } else { Bitset::pack_words(bits) }
    }

    fn pack_words<S: Sequence<Item = bool>>(bits: S) -> Result<Bitset> {
        let (device, reader, len) = (bits.device(), bits.reader(), bits.length()?);
        let build = move |(): &()| {
            kernel("pack_bits", |bits: Input<S>, words: InOut<u32>| {
                let bits = reader.open(bits);
                for_each(words.len(), |index| {
                    let (first, mut word) = (index * 32, var(0));
                    for_(..(bits.len() - first).min(32), |bit: Val<u32>| {
                        word |= bits.at(first + bit).cast::<u32>() << bit;
                    });
                    words.set(index, word);
                });
            })
        };
        let mut words = device.scratch(len.div_ceil(32))?;
        device.cached((), build)?.run(device, (bits.argument(), &mut words))?;
        Ok(Bitset { words, len })
    }

    /// The number of bits, set or not.
    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn words(&self) -> &Buffer<u32> {
        &self.words
    }

    /// Sets the bits at these indices. One that is out of range is ignored.
    pub fn insert(&mut self, indices: impl Sequence<Item = u32>) -> Result<()> {
        self.update(indices, |words, index, bit| words.atomic_or(index, bit))
    }

    /// Clears the bits at these indices. One that is out of range is ignored.
    pub fn remove(&mut self, indices: impl Sequence<Item = u32>) -> Result<()> {
        self.update(indices, |words, index, bit| words.atomic_and(index, !bit))
    }

    /// For each index, whether it is in range and its bit is set.
    pub fn contains<S: Sequence<Item = u32>>(&self, indices: S) -> Result<Buffer<bool>> {
        let (device, reader) = (self.words.device(), indices.reader());
        let build = move |(): &()| {
            kernel("contains", |words: In<u32>, indices: Input<S>, answers: InOut<bool>| {
                for_each(answers.len(), |i| answers.set(i, bit_at(words, reader.open(indices).at(i))));
            })
        };
        let mut answers = device.scratch(indices.length()?)?;
        device.cached((), build)?.run(device, (&self.words, indices.argument(), &mut answers))?;
        Ok(answers)
    }

    /// The bits that are set in both.
    pub fn intersection(&self, other: &Bitset) -> Result<Bitset> {
        self.combine("intersection", other, |(a, b)| a & b)
    }

    /// The bits that are set in either.
    pub fn union(&self, other: &Bitset) -> Result<Bitset> {
        self.combine("union", other, |(a, b)| a | b)
    }

    /// The bits that are set in this, and not in `other`.
    pub fn difference(&self, other: &Bitset) -> Result<Bitset> {
        self.combine("difference", other, |(a, b)| a & !b)
    }

    /// The bits that are set in just one.
    pub fn symmetric_difference(&self, other: &Bitset) -> Result<Bitset> {
        self.combine("symmetric_difference", other, |(a, b)| a ^ b)
    }

    /// The bits that are not set.
    pub fn complement(&self) -> Result<Bitset> {
        Bitset::from_words(self.words.map(|word| !word), self.len)
    }

    /// It is a [reduction](Reduce) of the words.
    pub fn count_ones(&self) -> Result<OnDevice<u32>> {
        self.words.map(|word| word.count_ones()).sum()
    }

    fn combine(
        &self,
        operation: &'static str,
        other: &Bitset,
        word: impl Fn((Val<u32>, Val<u32>)) -> Val<u32> + Copy + 'static,
    ) -> Result<Bitset> {
        check_shape(operation, "the length of the second set", self.len, other.len)?;
        Ok(Bitset { words: self.words.zip(&other.words).map(word).collect()?, len: self.len })
    }

    /// `change` takes the words, the index of one, and a mask of the bit in it.
    fn update<S: Sequence<Item = u32>>(
        &mut self,
        indices: S,
        change: impl Fn(InOut<u32>, Val<u32>, Val<u32>) -> Val<u32> + Copy + 'static,
    ) -> Result<()> {
        let (device, reader) = (indices.device(), indices.reader());
        let build = move |(): &()| {
            kernel("update_bits", |words: InOut<u32>, len: Val<u32>, indices: Input<S>, count: Val<u32>| {
                for_each(count, |i| {
                    let index = reader.open(indices).at(i);
                    if_(index.lt(len), || change(words, index / 32, 1 << (index % 32)));
                });
            })
        };
        let arguments = (&mut self.words, self.len, indices.argument(), indices.length()?);
        Ok(device.cached((), build)?.run(device, arguments)?)
    }
}

fn bit_at(words: In<u32>, index: Val<u32>) -> Val<bool> {
    ((words.get_or(index / 32, 0) >> (index % 32)) & 1).eq(1)
}

/// The reader of a [`Bitset`].
#[derive(Clone, Copy, Debug)]
pub struct Unpack;

impl Reader for Unpack {
    type Item = bool;
    type Element = Val<bool>;
    type Param = (In<u32>, Val<u32>);

    fn len(self, (_, len): Self::Param) -> Val<u32> {
        len
    }

    fn read(self, (words, _): Self::Param, index: Val<u32>) -> Val<bool> {
        bit_at(words, index)
    }
}

impl Sequence for &Bitset {
    type Item = bool;
    type Element = Val<bool>;
    type Reader = Unpack;

    fn device(&self) -> &Device {
        self.words.device()
    }

    fn length(&self) -> Result<u32> {
        Ok(self.len)
    }

    fn reader(&self) -> Unpack {
        Unpack
    }

    fn argument<'a>(self) -> (&'a Buffer<u32>, u32)
    where
        Self: 'a,
    {
        (&self.words, self.len)
    }
}
