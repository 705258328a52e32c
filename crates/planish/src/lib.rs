//! An optimising compiler for GPU programs: SPIR-V in, smaller SPIR-V out.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scale.spv");
//! let words = planish::words_from_bytes(&std::fs::read(path)?)?;
//!
//! let mut options = planish::Options::default();
//! options.goal = planish::Goal::Size;
//! options.strip_debug = true;
//!
//! let optimized = planish::optimize(&words, &options)?;
//! for notice in &optimized.notices {
//!     eprintln!("{notice}");
//! }
//! assert!(optimized.words.len() < words.len());
//! # Ok(())
//! # }
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | optimise a module | [`optimize`] and [`Options`] |
//! | make variants of a module while a program runs | [`Prepared`] and [`Spec`] |
//! | make a change that must not be skipped | [`Change`] |
//! | run a module, or check that two agree | `interp` and `verify`, with the feature `verify` |
//! | see what the passes do | [`optimize_observed`] and [`print`](print()) |
//! | start from the IR, or end there | [`ir`] |
//!
//! The input should be valid SPIR-V: Planish reports what stops it from reading a module, but it is
//! not a validator. The output depends only on the input and the options. This crate starts no
//! thread, opens no file and reads no clock.

mod bytes;
mod change;
mod error;
pub mod ir;
mod listing;
mod options;
mod pass;
mod prepared;
mod rule;
mod run;
mod schedule;
#[cfg(feature = "naga")]
pub mod shader;
mod spirv;
mod stage;
#[cfg(feature = "verify")]
pub mod verify;

pub use bytes::{bytes_from_words, words_from_bytes};
pub use change::Change;
pub use error::{Error, Notice};
pub use listing::{Listing, Part, print};
pub use options::{Options, Step};
pub use pass::{Pass, UnknownPass};
#[cfg(feature = "verify")]
pub use planish_interp as interp;
pub use planish_opt::Goal;
pub use planish_opt::changes::specialize::{
    Spec, SpecConstant, SpecConstants, SpecError, SpecKey, SpecSyntaxError, SpecType, SpecValue,
};
pub use prepared::{Prepared, spec_constants};
pub use rule::Rule;
pub use spirv::{Optimized, optimize, optimize_observed};
pub use stage::Stage;
