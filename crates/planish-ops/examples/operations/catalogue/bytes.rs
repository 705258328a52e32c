//! Hashes, searches of text, sets of bits and random numbers.

use aho_corasick::AhoCorasick;
use planish_ops::Match;
use rand_philox::philox4x32_10;
use sha2::{Digest, Sha256};
use xxhash_rust::xxh32::xxh32;

use super::*;

pub const BYTES_AND_BITS: Family = &[
    ("CRC-32", |device, len| hash(device, len, Messages::crc32, crc32fast::hash)),
    ("xxHash32", |device, len| hash(device, len, |messages| messages.xxhash32(7), |message| xxh32(message, 7))),
    ("SHA-256", |device, len| {
        hash(device, len, Messages::sha256, |message| {
            let digest = Sha256::digest(message);
            std::array::from_fn(|word| u32::from_be_bytes(digest.as_chunks().0[word]))
        })
    }),
    ("search for 100 patterns", |device, len| {
        let letters = |seed, len| Vec::from_iter(random_words(seed, len, ..8).into_iter().map(|i| b'a' + i as u8));
        let mut patterns = Vec::from_iter((0..100).map(|seed| letters(seed + 2, 6)));
        patterns.sort();
        patterns.dedup();
        let (text, reference) = (letters(1, len), AhoCorasick::new(&patterns)?);
        let found = reference.find_overlapping_iter(&text);
        let matches = Vec::from_iter(found.map(|it| Match {
            pattern: it.pattern().as_u32(),
            start: it.start() as u32,
            end: it.end() as u32,
        }));
        let (patterns, text, count) =
            (Patterns::new(device, &patterns)?, Bytes::upload(device, text)?, matches.len() as u32);
        let operation = move || patterns.find(&text, count).map(|found| (found.first, found.count));
        Ok(Case::on_device(device, bytes(len), exactly(&matches).and(&[count]), operation))
    }),
    ("UTF-8 validation", |device, len| {
        let mut text = Vec::from_iter("aé€🦀".bytes().cycle().take(len));
        text[len - 9] = 0xff;
        let valid = std::str::from_utf8(&text).map_or_else(|error| error.valid_up_to(), str::len) as u32;
        let text = Bytes::upload(device, text)?;
        Ok(Case::on_device(device, bytes(len), exactly(&[valid]), move || text.utf8_valid_up_to()))
    }),
    ("bitset intersection, count", |device, len| {
        let [a, b] = [1, 2].map(|seed| random_words(seed, len / 32, ..));
        let count: u32 = a.iter().zip(&b).map(|(a, b)| (a & b).count_ones()).sum();
        let set = |words: &[u32]| Bitset::from_words(&device.upload(words)?, words.len() as u32 * 32);
        let (a, b) = (set(&a)?, set(&b)?);
        let size = format!("{} bits", amount(a.len() as usize));
        Ok(Case::on_device(device, size, exactly(&[count]), move || a.intersection(&b)?.count_ones()))
    }),
    ("random words", |device, len| {
        let words = (0..).flat_map(|block| philox4x32_10([block, 0, 0, 0], [7, 0]));
        let (owner, expected) = (device.clone(), exactly(&Vec::from_iter(words.take(len))));
        Ok(Case::on_device(device, amount(len), expected, move || Random::new(7).words(&owner, len as u32).collect()))
    }),
];

fn bytes(len: usize) -> String {
    format!("{} bytes", amount(len))
}

/// The messages have random lengths, of 256 bytes on average.
fn hash<T: Data>(
    device: &Device,
    len: usize,
    operation: fn(&Messages) -> planish_ops::Result<Buffer<T>>,
    reference: fn(&[u8]) -> T,
) -> Result<Case> {
    let (mut text, offsets) = (vec![0; len], random_offsets(2, len, len / 256));
    fastrand::Rng::with_seed(1).fill(&mut text);
    let expected = exactly(&Vec::from_iter(ranges(&offsets).map(|range| reference(&text[range]))));
    let messages = Messages::new(Bytes::upload(device, text)?, device.upload(&offsets)?)?;
    Ok(Case::on_device(device, bytes(len), expected, move || operation(&messages)))
}
