//! Planish's optimiser.
//!
//! `analysis` holds what passes know, `passes` what they do, and `pipeline` the order in which they
//! run. Every pass is listed in [`PASSES`], and has one file or folder with one entry function.
//! [`changes`] are what users ask for by name.

mod analysis;
pub mod changes;
mod claims;
mod context;
mod passes;
mod pipeline;
mod room;

pub use claims::{Claim, Property, claims};
pub use context::Goal;
pub use passes::infer_effects::summarise_all as infer_effects;
pub use passes::simplify::RULES;
pub use passes::{PASSES, Pass};
pub use pipeline::{Config, optimize};
