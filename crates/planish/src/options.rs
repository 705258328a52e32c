//! What the caller can choose.

use crate::{Change, Goal, Pass, Spec};

/// How to optimise. The default is the command's `-O`.
///
/// ```
/// use planish::{Goal, Options, Spec};
///
/// # let words = planish::words_from_bytes(include_bytes!("../examples/scale.spv"))?;
/// let mut options = Options::default();
/// options.goal = Goal::Size;
/// options.preserve_bindings = true;
/// options.specs = vec![Spec::new("GAIN", 0.5)];
/// let optimized = planish::optimize(&words, &options)?;
/// assert_eq!(planish::spec_constants(&optimized.words)?.all()[0].name.as_deref(), Some("CLAMP"));
/// # Ok::<(), planish::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Values for specialisation constants, which become ordinary constants before the first step. The
    /// others stay specialisable. To make many variants of one module, use [`Prepared`](crate::Prepared).
    pub specs: Vec<Spec>,
    /// What to do, in order. The default is [`Step::Optimize`] alone.
    pub steps: Vec<Step>,
    /// Whether to favour speed (`-O`) or size (`-Os`).
    pub goal: Goal,
    /// Keeps every variable that has a descriptor binding, used or not.
    pub preserve_bindings: bool,
    /// Keeps every variable that an entry point lists, used or not.
    pub preserve_interface: bool,
    /// Keeps every specialisation constant, used or not.
    pub preserve_spec_constants: bool,
    /// Drops names, source text, line numbers and other debug information.
    pub strip_debug: bool,
    /// Passes to run in this order, in place of the standard pipeline. An empty list only reads and writes.
    pub passes: Option<Vec<Pass>>,
    /// Passes to leave out of the standard pipeline, to find the one that causes a fault.
    pub skip: Vec<Pass>,
    /// The newest SPIR-V that the target takes, as `(1, 3)`. A newer module is an error.
    pub max_version: Option<(u8, u8)>,
    /// The highest id bound that the target takes. A result with a higher one is an error.
    pub max_id_bound: Option<u32>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            specs: Vec::new(),
            steps: vec![Step::Optimize],
            goal: Goal::default(),
            preserve_bindings: false,
            preserve_interface: false,
            preserve_spec_constants: false,
            strip_debug: false,
            passes: None,
            skip: Vec::new(),
            max_version: None,
            max_id_bound: None,
        }
    }
}

/// One thing to do to a module.
///
/// Unused bindings, interface variables and specialisation constants stay, unless a step removes dead
/// code: [`Step::Optimize`], or the pass `dce`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// Optimises as [`Options::goal`], [`Options::passes`] and [`Options::skip`] say.
    Optimize,
    /// Runs one pass.
    Pass(Pass),
    /// Reads and writes, which drops unreachable blocks and unused functions, types and constants. So does
    /// every step but the changes that are made in place.
    Rebuild,
    /// Makes a change, or fails.
    Change(Change),
}

impl Step {
    pub(crate) fn change(&self) -> Option<&Change> {
        if let Step::Change(change) = self { Some(change) } else { None }
    }

    /// Whether it is a change that is made on the words.
    pub(crate) fn is_edit(&self) -> bool {
        self.change().is_some_and(Change::is_edit)
    }

    pub(crate) fn removes_unused(&self) -> bool {
        match self {
            Step::Optimize => true,
            Step::Rebuild => false,
            Step::Pass(pass) => pass.name() == "dce",
            Step::Change(change) => change.removes_unused(),
        }
    }
}
