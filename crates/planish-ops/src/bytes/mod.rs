//! Strings of bytes, which a device holds four to a word.

mod hash;
mod search;
mod utf8;

use planish_gpu::prelude::*;

use crate::error::check_shape;
use crate::{Error, Result};
pub use hash::Messages;
pub use search::{Match, MatchFields, Matches, Patterns};

/// A string of bytes on a device. Each word holds four, the first in its lowest bits.
#[derive(Debug)]
pub struct Bytes {
    words: Buffer<u32>,
    len: u32,
}

impl Bytes {
    /// The first `len` bytes of `words`. The rest of the last word may be anything.
    ///
    /// # Errors
    /// Unless there are just enough words.
    pub fn new(words: Buffer<u32>, len: u32) -> Result<Bytes> {
        check_shape("Bytes::new", "the number of words", len.div_ceil(4), words.len())?;
        Ok(Bytes { words, len })
    }

    /// # Errors
    /// If they are 4 GiB or more, or too many for a buffer.
    pub fn upload(device: &Device, bytes: impl AsRef<[u8]>) -> Result<Bytes> {
        let bytes = bytes.as_ref();
        let len = u32::try_from(bytes.len()).map_err(|_| Error::Argument {
            operation: "Bytes::upload",
            cause: format!("there are {} bytes, and the limit is {}", bytes.len(), u32::MAX),
        })?;
        let (whole, rest) = bytes.split_at(bytes.len() & !3);
        let mut words = u32::read_all(whole);
        words.extend(rest.iter().rev().map(|&byte| u32::from(byte)).reduce(|higher, byte| higher << 8 | byte));
        Ok(Bytes { words: device.upload(&words)?, len })
    }

    /// Waits for the work that has been asked for, and gives the bytes.
    ///
    /// # Errors
    /// If the device fails.
    pub fn download(&self) -> Result<Vec<u8>> {
        Ok(self.words.download()?.into_iter().flat_map(u32::to_le_bytes).take(self.len as usize).collect())
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn words(&self) -> &Buffer<u32> {
        &self.words
    }

    pub fn into_words(self) -> Buffer<u32> {
        self.words
    }

    /// What a launch gives for a [`Text`].
    fn argument(&self) -> (&Buffer<u32>, u32) {
        (&self.words, self.len)
    }
}

/// How a kernel takes [`Bytes`]: the words, and the length.
type Text = (In<u32>, Val<u32>);

fn byte_at(words: In<u32>, index: Val<u32>) -> Val<u32> {
    (words.at_clamped(index / 4) >> (index % 4 * 8)) & 0xff
}
