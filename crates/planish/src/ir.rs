//! The library at the level of the IR, for a front end that builds a [`Module`] or a tool that looks at one.
//!
//! ```
//! use planish::ir;
//!
//! # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
//! let options = planish::Options::default();
//! let mut module = ir::read(&words)?;
//! ir::run(&mut module, &options, &mut |_| {})?;
//! assert_eq!(ir::write(module, &options)?, planish::optimize(&words, &options)?.words);
//! # Ok::<(), planish::Error>(())
//! ```
//!
//! The crate `planish-ir` builds, checks and prints a module. One that is given here must pass its `verify`.
//! `Shader::from_ir`, with the feature `naga`, takes one to WGSL and the other text languages.

pub use planish_ir::Module;
use planish_opt::changes::legalize_hlsl::remove_casts;

use crate::run::{Form, check_target};
use crate::schedule::{Action, Schedule};
use crate::{Change, Error, Options, Stage, Step};

/// Reads a SPIR-V module, whose words may be in either byte order.
///
/// # Errors
/// [`Error::Malformed`] if the words are not a well-formed module, and [`Error::Unsupported`] if it has no IR.
pub fn read(words: &[u32]) -> Result<Module, Error> {
    planish_spirv::read(words).map_err(Error::from_reader)
}

/// As [`read`], but if the options legalise HLSL, it also takes the mismatched types that DXC writes.
pub(crate) fn read_for(words: &[u32], options: &Options) -> Result<Module, Error> {
    if !options.steps.contains(&Step::Change(Change::LegalizeHlsl)) {
        return read(words);
    }
    let mut module = planish_spirv::read_with_casts(words).map_err(Error::from_reader)?;
    remove_casts(&mut module).map_err(|cause| Change::LegalizeHlsl.failed(cause))?;
    Ok(module)
}

/// Specialises the module and takes the steps of `options`, and calls `observer` after each pass and change.
///
/// What is done to the words of SPIR-V, such as stripping it or numbering its ids, is left to [`write`](write()).
///
/// # Errors
/// [`Error::Spec`] if [`Options::specs`] do not suit the module, and [`Error::Change`] if a change cannot be made. The
/// module is then of no further use.
pub fn run(module: &mut Module, options: &Options, observer: &mut dyn FnMut(Stage<'_>)) -> Result<(), Error> {
    Schedule::of(options).run_on_ir(module, observer)
}

/// Writes the module as SPIR-V, and makes the changes that [`run`] leaves. It runs no pass.
///
/// # Errors
/// [`Error::OverLimit`] if SPIR-V cannot hold the module, [`Error::Change`] if a change cannot be made, and
/// [`Error::Target`] if the result is more than the options allow.
pub fn write(module: Module, options: &Options) -> Result<Vec<u32>, Error> {
    let mut schedule = Schedule::of(options);
    schedule.actions.retain(|action| matches!(action, Action::Change(change) if change.is_edit()));
    let words = schedule.run(Form::Ir(module), &mut |_| {})?;
    check_target(&words, options)?;
    Ok(words)
}
