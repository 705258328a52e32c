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
mod carried;
mod dialect;
mod error;
mod helpers;
mod import;
mod losses;
mod lower;
mod operands;
mod operators;
mod output;
mod overrides;
mod parse;
mod rejections;
mod relayout;
mod samplers;
mod source;
mod spirv;
mod spirv_names;
mod target;
mod types;
mod uniformity;
mod validation;
mod wgsl;

pub use bridge::Bridge;
pub use error::Error;
pub use lower::{LowerOptions, Names, lower};
pub use naga;
pub use parse::Language;
pub use samplers::{MovedSampler, separate_samplers};
pub use source::Source;
pub use target::Target;
pub use wgsl::{Printed, Style};
