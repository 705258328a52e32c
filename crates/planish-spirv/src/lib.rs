//! Reads SPIR-V into Planish's IR, and writes it back.

mod read;
mod section;
mod write;

pub use read::{ReadError, read};
pub use write::{WriteError, WriteOptions, write};

/// The longest module that is read: 1 GiB.
const MOST_WORDS: usize = 1 << 28;
