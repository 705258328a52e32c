//! The `planish` command. `docs/cli.md` describes it.

mod args;
mod batch;
mod files;
mod job;
mod plan;
mod stats;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use planish::Pass;

use crate::args::{Command, OptArgs, Target};
use crate::files::Destination;
use crate::job::{Job, Settings};

fn main() -> ExitCode {
    let outcome = match args::parse() {
        Command::Opt(args) => opt(&args),
        Command::Print { input } => print(&input),
        Command::Passes => list_passes(),
    };
    outcome.unwrap_or_else(|error| {
        tell(&error_line(&error));
        ExitCode::FAILURE
    })
}

fn opt(args: &OptArgs) -> Result<ExitCode> {
    let settings = args.settings();
    match args.target() {
        Target::File { input, output } => optimize_one(input, output, &settings),
        Target::Folder(out_dir) => batch::run(&args.inputs, out_dir, args.jobs, &settings),
    }
}

fn optimize_one(input: &Path, output: &Path, settings: &Settings) -> Result<ExitCode> {
    let job = Job { input: input.to_owned(), output: output.to_owned(), destination: Destination::of(output)? };
    let stats = job.run(settings, &tell)?;
    if settings.stats {
        tell(&format!("{}\n{}", stats.sizes(), stats.stage_table()));
    }
    Ok(ExitCode::SUCCESS)
}

fn print(input: &Path) -> Result<ExitCode> {
    let words = files::read_module(input)?;
    show(&job::guarded(input, || planish::print(&words))?)
}

fn list_passes() -> Result<ExitCode> {
    let width = Pass::all().map(|pass| pass.name().len()).max().unwrap_or(0);
    show(&Pass::all().map(|pass| format!("{pass:width$}  {}\n", pass.about())).collect::<String>())
}

/// Writes text to standard output, whose reader may stop early as `head` does.
fn show(text: &str) -> Result<ExitCode> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write standard output"),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes whole lines to standard error at once, so that those of two threads never mix.
fn tell(lines: &str) {
    // There is nowhere to report a failure, and it is no reason to abandon the work.
    let _ = io::stderr().write_all(lines.as_bytes());
}

fn error_line(error: &anyhow::Error) -> String {
    format!("error: {error:#}\n")
}
