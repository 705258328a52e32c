//! The `planish` command. `docs/cli.md` describes it.
//!
//! Each command has a module of its own. `invocation` chooses one. They share `files` (inputs and outputs),
//! `glslang`, `interrupts`, `languages`, `messages`, and `tuning` (the options that say what to do to a module).

mod completions;
#[cfg(feature = "device")]
mod devices;
mod explain;
mod files;
mod glslang;
mod interrupts;
mod invocation;
mod languages;
mod messages;
mod opt;
mod passes;
mod print;
mod run;
mod tuning;
mod verify;

use std::process::ExitCode;

use clap::Parser;

/// An optimising compiler for GPU programs: SPIR-V in, smaller SPIR-V out.
#[derive(Parser)]
#[command(name = "planish", version)]
enum Command {
    /// Optimise one module, or many in parallel
    Opt(Box<opt::Args>),
    /// Check that two modules do the same, by running both
    Verify(verify::Args),
    /// Run a shader on the reference interpreter, or on a device
    Run(run::Args),
    /// List the devices that `run --device` can use
    #[cfg(feature = "device")]
    Devices,
    /// Print a module's IR, with the effects of each function
    Print(print::Args),
    /// Write a web page that shows what each pass does to a module
    Explain(Box<explain::Args>),
    /// List the passes, or the algebraic rules
    Passes(passes::Args),
    /// Print a script that completes this command's arguments in a shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    keep_freed_memory();
    messages::silence_nagas_panics();
    run().unwrap_or_else(|error| {
        messages::tell(&messages::error_line(&error));
        ExitCode::FAILURE
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let command = invocation::parse()?;
    #[cfg(unix)]
    interrupts::watch()?;
    match command {
        Command::Opt(args) => opt::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Run(args) => run::run(&args),
        #[cfg(feature = "device")]
        Command::Devices => devices::run(),
        Command::Print(args) => print::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Passes(args) => passes::run(&args),
        Command::Completions(args) => completions::run(&args),
    }
}

/// glibc gives freed memory back to the system after each module, only to fault it in again for the next. Once it has
/// seen a large block freed, it keeps twice as much: see `M_MMAP_THRESHOLD` in mallopt(3).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
