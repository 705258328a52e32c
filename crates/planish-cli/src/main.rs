//! The `planish` command. `docs/cli.md` describes it.
//!
//! `invocation` chooses a command, and each command has a module of its own. The commands share these, each of which
//! imports only those after it: `options` (what to do to a module), `arguments`, `languages`, `glslang`, `parallel`,
//! `replay`, `search`, `messages`, `files`, `interrupts` and `persona`.

mod arguments;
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
mod options;
mod parallel;
mod passes;
mod persona;
mod print;
mod replay;
mod run;
mod search;
mod verify;

use std::process::ExitCode;

use clap::CommandFactory;

use invocation::Command;

fn main() -> ExitCode {
    keep_freed_memory();
    messages::silence_naga_panics();
    run().unwrap_or_else(|error| {
        messages::print_stderr(&messages::error_line(&error));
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
        Command::Completions(args) => completions::run(&args, Command::command()),
    }
}

/// Stops glibc from returning freed memory to the system after each module, and faulting it in again for the next.
/// Freeing one large block raises its trim threshold to twice that size: see `M_MMAP_THRESHOLD` in mallopt(3).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
