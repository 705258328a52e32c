//! Planish and naga: WGSL in; WGSL, MSL, HLSL and GLSL out.
//!
//! ```text
//! text ─> source ─┬─> spirv ─> SPIR-V ─> reader ─┐
//!                 └─> import ────────────────────┴─> IR ─> passes ─> lower ─┬─> wgsl
//!                                                                           └─> output (naga's writers)
//! ```
//!
//! There are two ways in. `spirv` gives what wgpu would give a driver, checks and all. `import` is for a
//! module that will be text again: it adds nothing, and keeps the declarations aside in a `bridge`.

mod bridge;
mod dialect;
mod error;
mod import;
mod losses;
mod lower;
mod operands;
mod operators;
mod output;
mod overrides;
mod source;
mod spirv;
mod types;
mod uniformity;
mod wgsl;

pub use bridge::Bridge;
pub use error::Error;
pub use lower::{LowerOptions, Names, lower};
pub use naga;
pub use source::{Language, Source};
