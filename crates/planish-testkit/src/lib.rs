//! What Planish's tests share: the Khronos tools, and a Vulkan device that runs on the CPU. It does not
//! depend on the optimiser, so any crate's tests can use it.
//!
//! A tool that is missing is an error which says how to install it, never a reason to skip a test. A test that
//! the installed driver cannot run calls [`skipped`].

mod baseline;
mod device;
mod skeleton;
mod skip;
mod tools;
mod words;

pub use baseline::{Baseline, SPECIALISED, inputs};
pub use device::{BINDINGS, BUFFER_WORDS, Device, Memory, PUSH_CONSTANT_WORDS};
pub use skeleton::Skeleton;
pub use skip::skipped;
pub use tools::{assemble, build, compile_glsl, compile_glsl_with, disassemble, spirv_opt, validate};
pub use words::{count, offsets_of, spans, spec_ids, to_bytes, to_words};
