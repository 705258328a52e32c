//! Optimising many modules in parallel.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::job::Settings;
use super::plan::{Planned, plan};
use super::stats::Stats;
use crate::messages::{error_line, print_stderr};
use crate::parallel;

pub fn run(inputs: &[PathBuf], out_dir: &Path, threads: Option<NonZeroUsize>, settings: &Settings) -> Result<ExitCode> {
    let jobs = plan(inputs, out_dir, &settings.languages)?;
    let total = jobs.len();
    // What cannot be planned is reported first.
    let size = |planned: &Result<Planned>| planned.as_ref().map_or(u64::MAX, |planned| planned.size);
    let results = parallel::run(jobs, threads, size, |planned, progress| {
        let print = |lines: &str| progress.suspend(|| print_stderr(lines));
        let outcome = planned.and_then(|planned| planned.job.run(settings, &print));
        outcome.inspect_err(|error| print(&error_line(error))).unwrap_or_default()
    });
    let stats = results.into_iter().fold(Stats::default(), Stats::merge);

    let optimised = stats.modules - stats.declined;
    let declined = stats.declined;
    let failed = total - stats.modules;
    print_stderr(&format!("{optimised} optimised, {declined} left unchanged, {failed} failed; {}\n", stats.sizes()));
    if settings.stats {
        print_stderr(&stats.stage_table());
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
