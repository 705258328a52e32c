//! `planish verify`

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use planish::verify::{Outcome, Settings, verify};

use crate::arguments::{Specs, subgroup_size};
use crate::languages::read_module;
use crate::messages::{error_line, guarded, print_stderr, print_stdout};

#[derive(clap::Args)]
#[command(after_help = "The status is 0 if they agree, 1 if they differ, and 2 if they could not be judged.")]
pub struct Args {
    /// The module that is taken to be right
    before: PathBuf,
    /// The module to check against it
    after: PathBuf,
    #[command(flatten)]
    specs: Specs,
    /// Leave the other specialisation constants at their defaults, as when AFTER has them frozen
    #[arg(long)]
    default_specs: bool,
    /// Choose other inputs
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// The most inputs to try for each entry point [default: 1000]
    #[arg(long, value_name = "N")]
    trials: Option<NonZeroU32>,
    /// Use only subgroups of this size [default: several]
    #[arg(long, value_name = "N", value_parser = subgroup_size)]
    subgroup_size: Option<u32>,
    /// Count no mismatch on an input where BEFORE goes out of bounds, races or divides by zero
    #[arg(long)]
    defined_only: bool,
}

const DIFFER: u8 = 1;
const CANNOT_JUDGE: u8 = 2;

pub fn run(args: &Args) -> Result<ExitCode> {
    // Status 1 means that they differ, so an error cannot have it.
    Ok(ExitCode::from(compare(args).unwrap_or_else(|error| {
        print_stderr(&error_line(&error));
        CANNOT_JUDGE
    })))
}

fn compare(args: &Args) -> Result<u8> {
    let (before, after) = (read_module(&args.before)?, read_module(&args.after)?);
    let mut settings = Settings::default();
    settings.seed = args.seed;
    settings.trials = args.trials.map_or(settings.trials, NonZeroU32::get);
    settings.constants = args.specs.resolve(&before, &args.before)?;
    settings.varies_constants = !args.default_specs;
    settings.subgroup_size = args.subgroup_size;
    settings.defined_only = args.defined_only;
    let verdict = guarded(&args.before, || Ok(verify(&before, &after, &settings)))?;
    print_stdout(&format!("{verdict}\n"))?;
    Ok(match verdict.outcome {
        Outcome::Agree => 0,
        Outcome::Differ(_) => DIFFER,
        Outcome::CannotJudge(_) => CANNOT_JUDGE,
    })
}
