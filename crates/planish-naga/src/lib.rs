//! Planish and naga: WGSL and GLSL in; WGSL, MSL, HLSL and GLSL out.
#![allow(dead_code)]

mod error;
mod operands;
mod operators;
mod overrides;
mod source;
mod spirv;

pub use error::Error;
pub use naga;
pub use source::{Language, Source};
