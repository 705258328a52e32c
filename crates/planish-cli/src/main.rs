//! The `planish` command. `docs/cli.md` describes it.
//!
//! Each command has a module of its own. They share `files` (inputs and outputs), `messages`, and
//! `tuning` (the options that say what to do to a module).

mod files;
mod messages;
mod opt;
mod passes;
mod print;
mod tuning;

use std::process::ExitCode;

use clap::Parser;

/// An optimising compiler for GPU programs: SPIR-V in, smaller SPIR-V out.
#[derive(Parser)]
#[command(name = "planish", version)]
enum Command {
    /// Optimise one module, or many in parallel
    Opt(Box<opt::Args>),
    /// Print a module's IR, with the effects of each function
    Print(print::Args),
    /// List the passes
    Passes,
}

fn main() -> ExitCode {
    let outcome = match Command::parse_from(tuning::respell(std::env::args_os())) {
        Command::Opt(args) => opt::run(&args),
        Command::Print(args) => print::run(&args),
        Command::Passes => passes::run(),
    };
    outcome.unwrap_or_else(|error| {
        messages::tell(&messages::error_line(&error));
        ExitCode::FAILURE
    })
}
