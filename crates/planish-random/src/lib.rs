//! Random well-defined programs, whose results an optimiser must not change.
//!
//! ```
//! use planish_random::{Case, Features};
//!
//! let case = Case::generate(7, Features::VULKAN);
//! let optimized = planish::optimize(&case.words, &planish::Options::default())?;
//! case.run(&optimized.words)?.must_equal(&case.run(&case.words)?)?;
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! `generate` writes a program from a sequence of `choices`, which `shrink` edits. A [`Case`] is a program with
//! its inputs, a [`Trial`] judges optimised forms of one, and a [`Campaign`] does that for each pass and many seeds.
//! [`Claims`] holds the analyses against a run. Only it uses Planish's IR.

mod campaign;
mod case;
mod choices;
mod claims;
mod environment;
mod features;
mod generate;
mod inputs;
mod shrink;
mod subject;
mod trial;
mod validator;

pub use campaign::{Campaign, Counts, Finding};
pub use case::{Case, Outcome};
pub use claims::Claims;
pub use features::Features;
pub use subject::Subject;
pub use trial::{Failure, FailureKind, Trial};
pub use validator::validate;
