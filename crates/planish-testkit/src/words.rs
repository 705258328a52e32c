//! Looking into the words of a module that is known to be valid.

use std::ops::Range;

use planish_spec::binary::{HEADER_WORDS, split_first_word};
use planish_spec::{Decoration, Op};

pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// The opcode of each instruction, and where its words are.
pub fn spans(module: &[u32]) -> impl Iterator<Item = (Op, Range<usize>)> {
    let at = |start: usize| {
        let (op, length) = split_first_word(*module.get(start)?);
        Some((op, start..start + length))
    };
    std::iter::successors(at(HEADER_WORDS), move |(_, last)| at(last.end))
}

/// The offset in words of each instruction with this opcode.
pub fn offsets_of(module: &[u32], op: Op) -> Vec<usize> {
    spans(module).filter(|&(found, _)| found == op).map(|(_, span)| span.start).collect()
}

pub fn count(module: &[u32], op: Op) -> usize {
    offsets_of(module, op).len()
}

/// The id of each specialisation constant.
pub fn spec_ids(module: &[u32]) -> Vec<u32> {
    let decorations = offsets_of(module, Op::Decorate).into_iter();
    decorations.filter(|&at| module[at + 2] == Decoration::SpecId).map(|at| module[at + 3]).collect()
}
