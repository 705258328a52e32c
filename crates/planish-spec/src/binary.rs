//! The physical layout of a module: its header, the framing of instructions, and strings.

use std::borrow::Cow;

use crate::Op;

pub const MAGIC: u32 = 0x0723_0203;
pub const HEADER_WORDS: usize = 5;

/// A SPIR-V version as the header spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32);

impl Version {
    pub const NEWEST: Version = Version::new(1, 6);

    pub const fn new(major: u8, minor: u8) -> Version {
        Version((major as u32) << 16 | (minor as u32) << 8)
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.0 >> 16, self.0 >> 8 & 0xFF)
    }
}

/// The words of a module that may be in either byte order.
pub fn in_host_order(words: &[u32]) -> Cow<'_, [u32]> {
    match words.first() {
        Some(magic) if magic.swap_bytes() == MAGIC => words.iter().map(|word| word.swap_bytes()).collect(),
        _ => words.into(),
    }
}

/// An instruction's opcode and its length in words, from its first word.
#[inline]
pub fn split_first_word(word: u32) -> (Op, usize) {
    (Op(word as u16), (word >> 16) as usize)
}

/// An instruction's first word, unless it is too long to have one.
#[inline]
pub fn first_word(op: Op, length: usize) -> Option<u32> {
    Some(u32::from(u16::try_from(length).ok()?) << 16 | u32::from(op.0))
}

/// The bytes of the string at the start of `words`.
pub fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// The string at the start of `words`, with anything that is not UTF-8 replaced.
pub fn decode_string(words: &[u32]) -> String {
    let mut bytes = Vec::with_capacity(words.len().min(64) * 4);
    bytes.extend(string_bytes(words));
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

pub fn encode_string(bytes: impl AsRef<[u8]>) -> Vec<u32> {
    let bytes = bytes.as_ref();
    let mut words = vec![0; bytes.len() / 4 + 1];
    for (at, &byte) in bytes.iter().enumerate() {
        words[at / 4] |= u32::from(byte) << (at % 4 * 8);
    }
    words
}
