//! What the caller can choose.

use std::fmt;
use std::str::FromStr;

use planish_opt::{Config, Goal};
use planish_spirv::WriteOptions;

use crate::{Change, Spec};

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
    /// The module is a variant of a [`Prepared`](crate::Prepared) that has been optimised.
    pub(crate) is_variant: bool,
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
            is_variant: false,
        }
    }
}

impl Options {
    pub(crate) fn config(&self) -> Config {
        let unwrap = |passes: &[Pass]| passes.iter().map(|pass| pass.0).collect();
        Config {
            goal: self.goal,
            only: self.passes.as_deref().map(unwrap),
            skip: unwrap(&self.skip),
            is_variant: self.is_variant,
        }
    }

    pub(crate) fn write_options(&self) -> WriteOptions {
        let keeps_unused = !self.steps.iter().any(Step::removes_unused);
        WriteOptions {
            preserve_bindings: self.preserve_bindings || keeps_unused,
            preserve_interface: self.preserve_interface || keeps_unused,
            preserve_spec_constants: self.preserve_spec_constants || keeps_unused,
            strip_debug: self.strip_debug || self.steps.contains(&Step::Change(Change::StripDebug)),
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

    fn removes_unused(&self) -> bool {
        match self {
            Step::Optimize => true,
            Step::Rebuild => false,
            Step::Pass(pass) => pass.name() == "dce",
            Step::Change(change) => change.removes_unused(),
        }
    }
}

/// An optimisation pass. Parse its name to get one.
///
/// ```
/// let dce: planish::Pass = "dce".parse()?;
/// assert!(planish::Pass::all().any(|pass| pass == dce));
/// # Ok::<(), planish::UnknownPass>(())
/// ```
#[derive(Clone, Copy)]
pub struct Pass(pub(crate) &'static planish_opt::Pass);

impl Pass {
    /// Every pass.
    pub fn all() -> impl Iterator<Item = Pass> + Clone {
        planish_opt::PASSES.iter().copied().map(Pass)
    }

    /// The name that selects it.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// What it does, in one line.
    pub fn about(self) -> &'static str {
        self.0.about
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Pass) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Pass {}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Pass {
    type Err = UnknownPass;

    fn from_str(name: &str) -> Result<Pass, UnknownPass> {
        planish_opt::Pass::named(name).map(Pass).ok_or_else(|| UnknownPass(name.to_owned()))
    }
}

/// A name that no pass has. Its message lists the names that there are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no pass `{0}`; the passes are {names}", names = Pass::all().map(Pass::name).collect::<Vec<_>>().join(", "))]
pub struct UnknownPass(String);
