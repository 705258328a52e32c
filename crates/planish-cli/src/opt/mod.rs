//! `planish opt`

mod args;
mod batch;
mod job;
mod plan;
mod stats;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

pub use args::Args;
use args::Target;
use job::{Job, Settings};

use crate::files::Destination;
use crate::messages::print_stderr;

pub fn run(args: &Args) -> Result<ExitCode> {
    let settings = args.settings();
    match args.target()? {
        Target::File { input, output } => optimize_one(input, output, &settings),
        Target::Folder(out_dir) => batch::run(&args.inputs, out_dir, args.jobs, &settings),
    }
}

fn optimize_one(input: &Path, output: &Path, settings: &Settings) -> Result<ExitCode> {
    settings.languages.check(output)?;
    let job = Job { input: input.to_owned(), output: output.to_owned(), destination: Destination::of(output)? };
    let stats = job.run(settings, &print_stderr)?;
    if settings.stats {
        print_stderr(&format!("{}\n{}", stats.sizes(), stats.stage_table()));
    }
    Ok(ExitCode::SUCCESS)
}
