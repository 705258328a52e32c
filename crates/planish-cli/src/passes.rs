//! `planish passes`

use std::process::ExitCode;

use anyhow::Result;
use planish::Pass;

use crate::messages::show;

pub fn run() -> Result<ExitCode> {
    let width = Pass::all().map(|pass| pass.name().len()).max().unwrap_or(0);
    show(&Pass::all().map(|pass| format!("{pass:width$}  {}\n", pass.about())).collect::<String>())
}
