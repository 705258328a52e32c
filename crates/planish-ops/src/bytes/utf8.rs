//! UTF-8 validation. A fault shows within three bytes of where it starts, so each word of the text is judged alone.

use planish_gpu::prelude::*;

use super::{Bytes, Text};
use crate::{OnDevice, Result};

impl Bytes {
    /// The length of the longest prefix that is valid UTF-8, as [`Utf8Error::valid_up_to`](std::str::Utf8Error::valid_up_to)
    /// gives it. It is [`len`](Bytes::len) if all is valid. The cost is one launch, which reads the text once.
    ///
    /// # Errors
    /// If the device fails.
    pub fn utf8_valid_up_to(&self) -> Result<OnDevice<u32>> {
        let device = self.words.device();
        let validate = device.cached((), |()| {
            kernel("utf8", |(words, len): Text, valid: InOut<u32>| {
                for_each(len.div_ceil(4), |index| {
                    if_((words.at(index) & 0x8080_8080).ne(0), || {
                        let fault = first_fault(words, len, index);
                        // In binary data every word has a fault, so test before the atomic to avoid contention.
                        if_(fault.lt(len), || if_(fault.lt(valid.atomic_load(0)), || valid.atomic_min(0, fault)));
                    });
                });
            })
        })?;
        let mut valid = device.upload(&[self.len])?;
        validate.run(device, (self.argument(), &mut valid))?;
        OnDevice::from_buffer(valid)
    }
}

/// The first byte of this word that starts a wrong sequence, or continues one that no byte has started. If there is none
/// before the end of the text, it is `len` or more.
fn first_fault(words: In<u32>, len: Val<u32>, index: Val<u32>) -> Val<u32> {
    let nearby = [index - 1, index, index + 1].map(|index| words.get_or(index, 0));
    let bytes: Vec<_> = nearby.iter().flat_map(|&word| [0, 8, 16, 24].map(|shift| (word >> shift) & 0xff)).collect();
    (4..8).rev().fold(len, |later, at| {
        let position = index * 4 + (at as u32 - 4);
        let is_expected = bytes[at - 1].ge(0xc0) | bytes[at - 2].ge(0xe0) | bytes[at - 3].ge(0xf0);
        let is_right = continues(bytes[at]).select(is_expected, starts_character(&bytes[at..], len - position));
        is_right.select(later, position)
    })
}

fn continues(byte: Val<u32>) -> Val<bool> {
    (byte & 0xc0).eq(0x80)
}

/// Whether a character starts at the first of these bytes, of which `available` belong to the text.
fn starts_character(bytes: &[Val<u32>], available: Val<u32>) -> Val<bool> {
    let first_two = (bytes[0] << 8) | bytes[1];
    let is_within = |low: u32, high: u32| (first_two - low).le(high - low);
    let has = |len: usize| bytes[1..len].iter().fold(available.ge(len as u32), |all, &byte| all & continues(byte));
    // The gaps are encodings that are longer than they need be, surrogates, and what lies past U+10FFFF.
    bytes[0].lt(0x80)
        | (is_within(0xc280, 0xdfbf) & has(2))
        | (is_within(0xe0a0, 0xefbf) & !is_within(0xeda0, 0xedbf) & has(3))
        | (is_within(0xf090, 0xf48f) & has(4))
}
