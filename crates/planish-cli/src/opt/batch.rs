//! Optimising many modules in parallel.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::job::{Job, Settings};
use super::plan::plan;
use super::stats::Stats;
use crate::messages::{error_line, tell};

pub fn run(inputs: &[PathBuf], out_dir: &Path, threads: Option<NonZeroUsize>, settings: &Settings) -> Result<ExitCode> {
    let jobs = plan(inputs, out_dir, &settings.languages)?;
    let total = jobs.len();
    let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);

    let bar = io::stderr().is_terminal().then(|| ProgressBar::new(total as u64));
    let tell_above_bar = |lines: &str| match &bar {
        Some(bar) => bar.suspend(|| tell(lines)),
        None => tell(lines),
    };
    let work = |job: Result<Job>| {
        let outcome = job.and_then(|job| job.run(settings, &tell_above_bar));
        bar.iter().for_each(|bar| bar.inc(1));
        outcome.inspect_err(|error| tell_above_bar(&error_line(error))).unwrap_or_default()
    };
    let stats = if threads.min(total) <= 1 {
        jobs.into_iter().map(work).fold(Stats::default(), Stats::merge)
    } else {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(total)).build()?;
        // Modules differ a thousandfold in size, so they are handed out one at a time.
        pool.install(|| jobs.into_par_iter().with_max_len(1).map(work).reduce(Stats::default, Stats::merge))
    };
    bar.iter().for_each(ProgressBar::finish_and_clear);

    let (optimised, declined, failed) = (stats.modules - stats.declined, stats.declined, total - stats.modules);
    tell(&format!("{optimised} optimised, {declined} left unchanged, {failed} failed; {}\n", stats.sizes()));
    if settings.stats {
        tell(&stats.stage_table());
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
