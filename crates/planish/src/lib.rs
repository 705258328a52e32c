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
//!
//! The input should be valid SPIR-V: Planish reports what stops it from reading a module, but it is
//! not a validator. The output depends only on the input and the options. This crate starts no
//! thread, opens no file and reads no clock.

mod bytes;
mod change;
mod error;
mod listing;
mod options;
mod prepared;
mod rule;
#[cfg(feature = "naga")]
pub mod shader;
mod stage;
mod steps;
#[cfg(feature = "verify")]
pub mod verify;

pub use bytes::{bytes_from_words, words_from_bytes};
pub use change::Change;
pub use error::{Error, Notice};
pub use listing::{Listing, Part};
pub use options::{Options, Pass, Step, UnknownPass};
#[cfg(feature = "verify")]
pub use planish_interp as interp;
pub use planish_opt::Goal;
pub use planish_opt::changes::specialize::{
    Spec, SpecConstant, SpecConstants, SpecError, SpecKey, SpecSyntaxError, SpecType, SpecValue,
};
pub use prepared::{Prepared, spec_constants};
pub use rule::Rule;
pub use stage::Stage;

/// What [`optimize`] made of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimized {
    /// The module, in the host's byte order. One that was declined is exactly as it was given.
    pub words: Vec<u32>,
    /// What the user should be told. It is empty when the module was optimised as asked.
    pub notices: Vec<Notice>,
}

/// Optimises a SPIR-V module, whose words may be in either byte order.
///
/// A module that Planish cannot understand, such as one with an opcode newer than its grammar, is
/// not an error: it comes back word for word with a [`Notice`].
///
/// # Errors
/// [`Error::Malformed`] if the words are not a well-formed module, [`Error::Spec`] if
/// [`Options::specs`] do not suit it, and [`Error::Change`] if one of the [`Options::steps`] is a
/// change that cannot be made.
///
/// ```
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let options = planish::Options::default();
/// assert!(planish::optimize(&words, &options)?.words.len() < words.len());
/// assert!(matches!(planish::optimize(&words[..20], &options), Err(planish::Error::Malformed { .. })));
/// # Ok::<(), planish::Error>(())
/// ```
pub fn optimize(words: &[u32], options: &Options) -> Result<Optimized, Error> {
    optimize_observed(words, options, &mut |_| {})
}

/// As [`optimize`], and calls `observer` when the module has been read, after each run of a pass, and after
/// each change that more steps follow or that is made on the IR.
///
/// The time between two calls is the time that a stage took, and what follows the last is writing.
///
/// ```
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let mut options = planish::Options::default();
/// options.passes = Some(vec!["promote".parse()?]);
///
/// let mut sizes = Vec::new();
/// planish::optimize_observed(&words, &options, &mut |stage| sizes.push(stage.instructions()))?;
/// assert!(sizes.last() < sizes.first());
/// # Ok(())
/// # }
/// ```
pub fn optimize_observed(
    words: &[u32],
    options: &Options,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<Optimized, Error> {
    steps::run(words, options, observer)
}

/// A module's IR as text, unoptimised, with the effects that are inferred for each function.
///
/// # Errors
/// [`Error::Malformed`] as for [`optimize`], and [`Error::Unsupported`] where that would give a notice.
///
/// ```
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// assert!(planish::print(&words)?.contains("fn @main()"));
/// # Ok::<(), planish::Error>(())
/// ```
pub fn print(words: &[u32]) -> Result<String, Error> {
    let mut module = planish_spirv::read(words).map_err(Error::from_reader)?;
    planish_opt::infer_effects(&mut module);
    Ok(planish_ir::text::print(&module))
}
