//! Keeping some elements. A scan of their flags gives each its place, and writes it there.

use planish_gpu::prelude::*;

use super::lookup;
use crate::sequence::Element;
use crate::tile::Tile;
use crate::{OnDevice, Prefix, Reduce, Result, Scan, Sequence, Sum, Tuning, iota};

/// Elements whose number only the device knows, at the start of a buffer that had room for all.
#[derive(Debug)]
pub struct Compacted<T: Data> {
    buffer: Buffer<T>,
    count: OnDevice<u32>,
}

impl<T: Data> Compacted<T> {
    /// How many elements there are.
    pub fn count(&self) -> &OnDevice<u32> {
        &self.count
    }

    /// The elements, followed by unspecified values.
    pub fn buffer(&self) -> &Buffer<T> {
        &self.buffer
    }

    /// The elements, and after them `padding`. It feeds the next operation with no wait.
    pub fn padded(&self, padding: T) -> impl Sequence<Item = T, Element = Val<T>> {
        self.buffer.padded_from(&self.count, padding)
    }

    /// Waits for the count, and gives a buffer of that length. Nothing is copied.
    ///
    /// # Errors
    /// If the device fails.
    pub fn into_buffer(mut self) -> Result<Buffer<T>> {
        self.buffer.truncate(self.count.get()?);
        Ok(self.buffer)
    }

    /// Waits for the elements, and gives them.
    ///
    /// # Errors
    /// If the device fails.
    pub fn download(&self) -> Result<Vec<T>> {
        Ok(self.buffer.download_range(..self.count.get()?)?)
    }
}

/// What [`run_length_encode`](super::Move::run_length_encode) gives: as many values as lengths.
#[derive(Debug)]
pub struct Runs<T: Data> {
    pub values: Compacted<T>,
    pub lengths: Compacted<u32>,
}

/// An element of which a scan or a reduction adds up only the `count`.
#[derive(Clone, Copy)]
pub struct Counted<E, C = u32> {
    pub element: E,
    pub count: Val<C>,
}

impl<E> Counted<E> {
    pub fn flagged(element: E, is_kept: Val<bool>) -> Self {
        Counted { element, count: is_kept.cast() }
    }
}

impl<E: Copy + 'static, C: Data> Element for Counted<E, C> {
    type Item = C;

    fn pack(self) -> Val<C> {
        self.count
    }
}

/// It asks the scan, so that the flag is not computed again.
fn is_flagged(at: Prefix<impl Element<Item = u32>>) -> Val<bool> {
    at.inclusive.ne(at.exclusive)
}

/// Flags each element that differs from the one before, and the first.
pub fn heads<S: Sequence>(input: &S) -> Result<impl Sequence<Item = u32, Element = Counted<Val<S::Item>>>> {
    Ok(lookup(iota(input.device(), input.length()?), *input, |index, input| {
        let (element, previous) = (input.at(index), input.at(index.saturating_sub(1)));
        let words = element.to_words().into_iter().zip(previous.to_words());
        Counted::flagged(element, words.fold(index.eq(0), |differs, (a, b)| differs | a.ne(b)))
    }))
}

pub fn compact<E: Element>(input: impl Sequence<Item = u32, Element = Counted<E>>) -> Result<Compacted<E::Item>> {
    let mut buffer = input.device().scratch(input.length()?)?;
    let mut count = input.device().zeros(1)?;
    input.for_each_prefix(Sum, (&mut buffer, &mut count), |(output, count), at| {
        if_(is_flagged(at), || output.set(at.exclusive, at.element.element.pack()));
        if_(at.index.eq(output.len() - 1), || count.set(0, at.inclusive));
    })?;
    Ok(Compacted { buffer, count: OnDevice::from_buffer(count)? })
}

pub fn partition<E: Element>(
    input: impl Sequence<Item = u32, Element = Counted<E>>,
) -> Result<(Buffer<E::Item>, OnDevice<u32>)> {
    let (mut buffer, kept) = (input.device().scratch(input.length()?)?, input.sum()?);
    input.for_each_prefix(Sum, (&mut buffer, kept.buffer()), |(output, kept), at| {
        let place = is_flagged(at).select::<u32>(at.exclusive, kept.at_clamped(0) + (at.index - at.exclusive));
        output.set(place, at.element.element.pack());
    })?;
    Ok((buffer, kept))
}

pub fn runs<T: Data>(heads: impl Sequence<Item = u32, Element = Counted<Val<T>>>) -> Result<Runs<T>> {
    let (device, len) = (heads.device(), heads.length()?);
    let mut values = device.scratch(len)?;
    let mut starts = device.scratch(len)?;
    let mut count = device.zeros(1)?;
    heads.for_each_prefix(Sum, (&mut values, &mut starts, &mut count), |(values, starts, count), at| {
        if_(is_flagged(at), || {
            values.set(at.exclusive, at.element.element);
            starts.set(at.exclusive, at.index);
        });
        if_(at.index.eq(values.len() - 1), || count.set(0, at.inclusive));
    })?;

    let mut lengths = device.scratch(len)?;
    let build = |&tile: &Tile| {
        kernel("run lengths", |starts: In<u32>, count: In<u32>, lengths: InOut<u32>| {
            tile.for_each(starts.len(), |span| {
                let count = count.at(0);
                tile.span(span.index, count).striped().for_each(|run| {
                    let end = if_else((run + 1).lt(count), || starts.at(run + 1), || starts.len());
                    lengths.set(run, end - starts.at(run));
                });
            });
        })
    };
    device.cached(Tile::for_streaming(&Tuning::of(device)), build)?.run(device, (&starts, &count, &mut lengths))?;
    Ok(Runs {
        values: Compacted { buffer: values, count: OnDevice::from_buffer(count.try_clone()?)? },
        lengths: Compacted { buffer: lengths, count: OnDevice::from_buffer(count)? },
    })
}
