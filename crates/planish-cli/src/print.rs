//! `planish print`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::languages::read_module;
use crate::messages::{guarded, print_stdout};

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V, WGSL or GLSL file, or - for standard input
    input: PathBuf,
}

pub fn run(Args { input }: &Args) -> Result<ExitCode> {
    let words = read_module(input)?;
    print_stdout(&guarded(input, || planish::print(&words))?)
}
