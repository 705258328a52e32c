//! `planish passes`

use std::process::ExitCode;

use anyhow::Result;
use planish::{Pass, Rule};

use crate::messages::print_stdout;

#[derive(clap::Args)]
pub struct Args {
    /// List the algebraic rules of `simplify` instead
    #[arg(long)]
    rules: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let rows: Vec<(&str, &str)> = if args.rules {
        Rule::all().map(|rule| (rule.name, rule.text)).collect()
    } else {
        Pass::all().map(|pass| (pass.name(), pass.about())).collect()
    };
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    print_stdout(&rows.iter().map(|(name, text)| format!("{name:width$}  {text}\n")).collect::<String>())
}
