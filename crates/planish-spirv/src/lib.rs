//! Reads SPIR-V into Planish's IR, and writes it back. [`edit`] changes a module without the IR.

pub mod edit;
mod limits;
mod read;
mod section;
mod write;

pub use read::{ReadError, read, read_with_casts};
pub use write::{WriteError, WriteOptions, write};
