//! CRC-32 as in zlib, PNG and Ethernet.

use planish_gpu::prelude::*;

use super::{Hash, Message};

/// Reflected, so that the first bit of a message is the lowest.
const POLYNOMIAL: u32 = 0xedb8_8320;

pub(super) struct Crc32;

impl Hash for Crc32 {
    type State = u32;
    type Digest = u32;
    const NAME: &str = "crc32";
    const BLOCK_BYTES: u32 = 16;

    fn absorb(state: Val<u32>, message: Message, block: Val<u32>) -> Val<u32> {
        message.words::<4>(block * Self::BLOCK_BYTES).into_iter().fold(state, |state, word| advance(state ^ word))
    }

    fn finish(state: Val<u32>, message: Message) -> Val<u32> {
        let state = var(state);
        for_step(message.len & !(Self::BLOCK_BYTES - 1)..message.len, 4, |at| {
            let ([word], rest) = (message.words(at), message.len - at);
            // Zeros before a short word change nothing, and the part of the state that it does not reach only moves down.
            let unreached = rest.lt(4).select::<u32>(state >> (rest * 8), 0);
            state.set(unreached ^ advance((state ^ word) << ((4 - rest.min(4)) * 8)));
        });
        !state.get()
    }
}

/// The state after 32 more bits of zeros. That is linear in its bits, so it needs no table, whose scattered loads would
/// cost more than this arithmetic.
fn advance(state: Val<u32>) -> Val<u32> {
    let advanced = |bit: u32| (0..32).fold(1 << bit, |it: u32, _| (it >> 1) ^ ((it & 1) * POLYNOMIAL));
    (0..32).fold(val(0), |sum, bit| sum ^ (state & (1 << bit)).ne(0).select::<u32>(advanced(bit), 0))
}
