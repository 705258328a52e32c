//! Finding instructions in a module that is known to be valid.

use planish_spec::Op;
use planish_spec::binary::{HEADER_WORDS, split_first_word};

/// The offset in words of each instruction with this opcode.
pub fn offsets_of(module: &[u32], op: Op) -> Vec<usize> {
    let next = |&at: &usize| Some(at + split_first_word(module[at]).1).filter(|&next| next < module.len());
    std::iter::successors(Some(HEADER_WORDS), next).filter(|&at| split_first_word(module[at]).0 == op).collect()
}
