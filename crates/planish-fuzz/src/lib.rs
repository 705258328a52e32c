//! What the fuzzers check, how they mutate, and where they start. `fuzz/` binds this to libFuzzer,
//! and this crate's tests run the same checks without it. `docs/limits.md` says how to run them.

mod interpreter;
mod mutate;
mod recipe;
#[cfg(feature = "seeds")]
mod seeds;
mod targets;
mod verify;
mod wgsl;

pub use interpreter::interpreter;
pub use mutate::{mutate_spirv, mutate_text};
#[cfg(feature = "seeds")]
pub use seeds::Seeds;
pub use targets::{pipeline, reader, text};
pub use verify::verify;
pub use wgsl::wgsl;

/// Longer seeds would slow the fuzzer, and leave its mutations no room.
pub const MAX_BYTES: usize = 6000;

/// The whole little-endian words in `bytes`.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
