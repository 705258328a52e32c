//! `planish explain`
//!
//! `report` records what each stage did, with `diff` to compare a function's text with the last. The page
//! is `page.html` with the style, the script and the report inside it.

mod diff;
mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use crate::files::{Destination, cannot_write, input_name, is_standard_stream};
use crate::languages::read_module;
use crate::messages::{guarded, notice_line, print_stderr};
use crate::options::OptionArgs;
use report::Report;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// A shader, or - for standard input
    input: PathBuf,
    /// Write the page here, or to standard output for -
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(Args { input, output, options }: &Args) -> Result<ExitCode> {
    let is_input = !is_standard_stream(output) && same_file::is_same_file(input, output).unwrap_or(false);
    ensure!(!is_input, "{}: the page would overwrite its own input", output.display());
    let (destination, options) = (Destination::of(output)?, options.to_options());
    let words = read_module(input)?;
    let report = guarded(input, || Report::of(&words, &options))?;
    if report.is_empty()
        && let Some(notice) = report.notices.first()
    {
        bail!("{}: there is nothing to explain: {notice}", input_name(input));
    }
    for notice in &report.notices {
        print_stderr(&notice_line(input, notice));
    }
    // Pages are passed round, so they do not say which folder the input was in.
    let page = page(&report.to_json(&input_name(input.file_name().map_or(input, Path::new))));
    destination.write(page.as_bytes()).with_context(|| cannot_write(output))?;
    Ok(ExitCode::SUCCESS)
}

/// All that comes from the module is in the JSON, which the script puts on the page only as text.
fn page(report: &str) -> String {
    // Escape `<`, so that nothing can close the script element. JSON has it only inside strings.
    let report = report.replace('<', "\\u003c");
    include_str!("page.html")
        .replacen("/* page.css */", include_str!("page.css"), 1)
        .replacen("/* page.js */", include_str!("page.js"), 1)
        .replacen("/* report */", &report, 1)
}
