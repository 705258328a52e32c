//! `planish completions`

use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;

use crate::messages::print_stdout;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "planish", &mut script);
    print_stdout(&String::from_utf8(script)?)
}
