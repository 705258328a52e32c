//! SPIR-V in and SPIR-V out, and what becomes of a module that has no IR.

use planish_ir::Module;

use crate::run::{Form, check_target};
use crate::schedule::Schedule;
use crate::stage::Observer;
use crate::{Change, Error, Notice, Options, Stage, Step, ir};

/// What [`optimize`] made of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimized {
    /// The module, in the host's byte order. One that was declined is exactly as it was given.
    pub words: Vec<u32>,
    /// What the user should be told. It is empty when the module was optimised as asked.
    pub notices: Vec<Notice>,
}

impl Optimized {
    /// The result of taking every step.
    pub(crate) fn new(words: Vec<u32>, options: &Options) -> Optimized {
        let mut notices = Vec::new();
        if options.steps.iter().any(|step| matches!(step, Step::Pass(pass) if pass.name() == "unroll-hinted")) {
            let loops = planish_spirv::edit::count_hinted_loops(&words);
            if loops > 0 {
                notices.push(Notice::NotUnrolled { loops });
            }
        }
        Optimized { words, notices }
    }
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
    let optimized = match ir::read_for(words, options) {
        Ok(module) => optimize_module(module, words, options, observer),
        Err(Error::Unsupported { offset, cause }) => decline(words, options, Notice::Unsupported { offset, cause }),
        Err(error) => Err(error),
    }?;
    check_target(&optimized.words, options)?;
    Ok(optimized)
}

/// `module` has been read from `words`.
fn optimize_module(module: Module, words: &[u32], options: &Options, observer: Observer) -> Result<Optimized, Error> {
    observer(Stage::after("read", &module));
    if !needs_ir(options) {
        return Ok(Optimized { words: edit(words, options)?, notices: Vec::new() });
    }
    match Schedule::of(options).run(Form::Ir(module), observer) {
        Ok(words) => Ok(Optimized::new(words, options)),
        Err(Error::OverLimit { cause }) => decline(words, options, Notice::OverLimit { cause }),
        Err(error) => Err(error),
    }
}

fn needs_ir(options: &Options) -> bool {
    !options.specs.is_empty() || !options.steps.iter().all(Step::is_edit)
}

/// Makes only the changes that are made on words.
fn edit(words: &[u32], options: &Options) -> Result<Vec<u32>, Error> {
    Schedule::edits_only(options).run(Form::Words(words.to_vec()), &mut |_| {})
}

/// Does without the IR: optimisations are left out with a notice, and a change that needs it fails.
fn decline(words: &[u32], options: &Options, notice: Notice) -> Result<Optimized, Error> {
    if !needs_ir(options) {
        return Ok(Optimized { words: edit(words, options)?, notices: Vec::new() });
    }
    if !options.specs.is_empty() {
        return Err(Error::Change { name: "spec", cause: notice.to_string() });
    }
    let mut changes = options.steps.iter().filter_map(Step::change);
    if let Some(change) = changes.clone().find(|change| !change.is_edit()) {
        return Err(change.failed(notice));
    }
    // Beside an optimisation, stripping is one of its options, and is left out with it.
    let only_strips = changes.all(|change| *change == Change::StripDebug);
    let words = if only_strips { words.to_vec() } else { edit(words, options)? };
    Ok(Optimized { words, notices: vec![notice] })
}
