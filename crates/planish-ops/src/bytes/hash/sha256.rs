//! SHA-256, as in FIPS 180-4.

use std::array::from_fn;

use planish_gpu::prelude::*;

use super::{Hash, Message};

pub(super) struct Sha256;

impl Sha256 {
    pub(super) fn initial() -> [u32; 8] {
        root_fractions(2)
    }
}

impl Hash for Sha256 {
    type State = [u32; 8];
    type Digest = [u32; 8];
    const NAME: &str = "sha256";
    const BLOCK_BYTES: u32 = 64;

    /// The padding takes nine bytes at least.
    fn blocks(len: Val<u32>) -> Val<u32> {
        len / 64 + (len % 64 + 9).div_ceil(64)
    }

    fn absorb(state: Val<[u32; 8]>, message: Message, block: Val<u32>) -> Val<[u32; 8]> {
        val(compress(state.fields(), padded(message, block)))
    }

    fn finish(state: Val<[u32; 8]>, _: Message) -> Val<[u32; 8]> {
        state
    }
}

/// The first 32 bits of the fractions of the roots of the first primes, by which the standard defines its constants.
fn root_fractions<const N: usize>(degree: u32) -> [u32; N] {
    let mut primes = (2..).filter(|&n: &u128| (2..n).all(|divisor| n % divisor != 0));
    from_fn(|_| {
        let scaled = primes.next().unwrap_or_default() << (32 * degree);
        let with_bit =
            |root: u128, bit: u32| if (root | 1 << bit).pow(degree) <= scaled { root | 1 << bit } else { root };
        (0..36).rev().fold(0, with_bit) as u32
    })
}

/// A block of the message followed by a one, zeros and its length in bits, as big-endian words.
fn padded(message: Message, block: Val<u32>) -> [Val<u32>; 16] {
    let (len, words) = (message.len, message.words::<16>(block * 64));
    let (last_word, last_bits) = (len / 4, len % 4 * 8);
    let mut padded: [Val<u32>; 16] = from_fn(|i| {
        let index = block * 16 + i as u32;
        let last = (words[i] & ((1 << last_bits) - 1)) | (0x80 << last_bits);
        swap_bytes(index.lt(last_word).select(words[i], index.eq(last_word).select::<u32>(last, 0)))
    });
    let is_last = (block + 1).eq(Sha256::blocks(len));
    padded[14] = is_last.select(len >> 29, padded[14]);
    padded[15] = is_last.select(len << 3, padded[15]);
    padded
}

fn swap_bytes(word: Val<u32>) -> Val<u32> {
    (word.rotate_left(8) & 0x00ff_00ff) | (word.rotate_right(8) & 0xff00_ff00)
}

fn compress(state: [Val<u32>; 8], block: [Val<u32>; 16]) -> [Val<u32>; 8] {
    let rotations = |x: Val<u32>, first: u32, second: u32| x.rotate_right(first) ^ x.rotate_right(second);
    let (mut schedule, mut working) = (block.to_vec(), state);
    for (round, constant) in root_fractions::<64>(3).into_iter().enumerate() {
        if round >= 16 {
            let [far, near] = [schedule[round - 15], schedule[round - 2]];
            let mixed = (rotations(far, 7, 18) ^ (far >> 3)) + (rotations(near, 17, 19) ^ (near >> 10));
            schedule.push(schedule[round - 16] + schedule[round - 7] + mixed);
        }
        let [a, b, c, d, e, f, g, h] = working;
        let (choice, majority) = ((e & f) ^ (!e & g), (a & b) ^ (c & (a ^ b)));
        let sum = h + (rotations(e, 6, 11) ^ e.rotate_right(25)) + choice + constant + schedule[round];
        working = [sum + (rotations(a, 2, 13) ^ a.rotate_right(22)) + majority, a, b, c, d + sum, e, f, g];
    }
    from_fn(|i| state[i] + working[i])
}
