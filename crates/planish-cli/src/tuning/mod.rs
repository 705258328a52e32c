//! The options that say what to do to a module. A command takes them with `#[command(flatten)]`.

mod flags;
mod sequence;

use std::ffi::OsString;

use planish::{Change, Goal, Options, Pass, Spec, Step, UnknownPass};

use sequence::Sequence;

/// `--spec`, for every command that takes it. To run a module with the values, and not change it, give
/// them to `planish::spec_constants(&words)?.resolve`.
#[derive(clap::Args)]
pub struct Specs {
    /// Give a specialisation constant its value, by id or by name; may be repeated
    #[arg(long = "spec", value_name = "ID_OR_NAME=VALUE")]
    pub values: Vec<Spec>,
}

#[derive(clap::Args)]
pub struct Tuning {
    #[command(flatten)]
    specs: Specs,
    /// Keep unused variables that have a descriptor binding
    #[arg(long, help_heading = "Optimisation")]
    preserve_bindings: bool,
    /// Keep unused variables that an entry point lists
    #[arg(long, help_heading = "Optimisation")]
    preserve_interface: bool,
    /// Keep unused specialisation constants
    #[arg(long, help_heading = "Optimisation")]
    preserve_spec_constants: bool,
    /// Run only these passes, in this order; '' only reads and writes
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, help_heading = "Inspection")]
    passes: Option<Vec<PassList>>,
    /// Leave these passes out of the standard pipeline
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, conflicts_with = "passes", help_heading = "Inspection")]
    skip: Vec<PassList>,
    #[command(flatten)]
    sequence: Sequence,
}

impl Tuning {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.specs = self.specs.values.clone();
        options.goal = self.sequence.goal.unwrap_or(Goal::Speed);
        options.preserve_bindings = self.preserve_bindings;
        options.preserve_interface = self.preserve_interface;
        options.preserve_spec_constants = self.preserve_spec_constants;
        options.passes = self.passes.as_ref().map(|lists| lists.concat());
        options.skip = self.skip.concat();
        options.steps = self.sequence.steps.clone();
        let says_what_to_run = options.steps.iter().any(|step| *step != Step::Change(Change::StripDebug));
        if !says_what_to_run || (self.passes.is_some() && !options.steps.contains(&Step::Optimize)) {
            options.steps.push(Step::Optimize);
        }
        options
    }
}

pub type PassList = Vec<Pass>;

pub fn pass_list(names: &str) -> Result<PassList, UnknownPass> {
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::parse).collect()
}

/// The command line in spellings that clap can declare: `-Os` is a long option with one dash.
pub fn respell(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.collect();
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--").filter(|argument| *argument == "-Os")
    {
        *argument = "--size".into();
    }
    arguments
}
