//! The options that say what to do to a module. A command takes them with `#[command(flatten)]`.

mod flag;
mod flags;
mod sequence;
mod values;

use planish::{Change, Options, Pass, Step, UnknownPass};

pub use flag::FlagError;
use sequence::Sequence;
pub use sequence::declare_only_flags_in;

use crate::arguments::Specs;
use crate::messages::{print_stderr, warning_line};
use crate::persona::is_spirv_opt;

#[derive(clap::Args)]
pub struct OptionArgs {
    #[command(flatten)]
    specs: Specs,
    /// Run only these passes, in this order; '' only reads and writes
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, help_heading = "Inspection")]
    passes: Option<Vec<PassList>>,
    /// Leave these passes out of the standard pipeline
    #[arg(long, value_name = "NAME,...", value_parser = pass_list, conflicts_with = "passes", help_heading = "Inspection")]
    skip: Vec<PassList>,
    #[command(flatten)]
    sequence: Sequence,
}

impl OptionArgs {
    /// Also prints a notice for each optimisation that Planish lacks.
    pub fn to_options(&self) -> Options {
        for flag in &self.sequence.stand_ins {
            print_stderr(&warning_line(format_args!("--{}: {}", flag.name, flag.help())));
        }
        let mut options = self.sequence.options.clone();
        options.specs = self.specs.values.clone();
        options.passes = self.passes.as_ref().map(|lists| lists.concat());
        options.skip = self.skip.concat();
        // spirv-opt has no default, and `planish opt --strip-debug` optimises too.
        let by_default = !is_spirv_opt() && options.steps.iter().all(|step| *step == Step::Change(Change::StripDebug));
        let chooses_passes = self.passes.is_some() || !self.skip.is_empty();
        if by_default || (chooses_passes && !options.steps.contains(&Step::Optimize)) {
            options.steps.push(Step::Optimize);
        }
        options
    }
}

pub type PassList = Vec<Pass>;

pub fn pass_list(names: &str) -> Result<PassList, UnknownPass> {
    names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::parse).collect()
}
