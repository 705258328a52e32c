//! Offsets that cut a buffer into segments: segment `i` lies from `offsets[i]` up to `offsets[i + 1]`.

use std::ops::Range;

use planish_gpu::prelude::*;

use crate::{Error, Result};

/// The number of segments that this many offsets make.
pub fn count(operation: &'static str, offsets: u32) -> Result<u32> {
    let cause = || "there are no offsets, and there must be one more than there are segments".into();
    offsets.checked_sub(1).ok_or_else(|| Error::Argument { operation, cause: cause() })
}

/// A segment of `len` elements. Whatever the offsets are, it stays in bounds and does not end before it starts.
pub fn range(offsets: In<u32>, index: Val<u32>, len: Val<u32>) -> Range<Val<u32>> {
    let end = offsets.at(index + 1).min(len);
    offsets.at(index).min(end)..end
}
