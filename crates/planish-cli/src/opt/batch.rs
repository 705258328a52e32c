//! Optimising many modules in parallel.

use std::cmp::Reverse;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::Result;
use indicatif::ProgressBar;

use super::job::Settings;
use super::plan::{Planned, plan};
use super::stats::Stats;
use crate::messages::{error_line, print_stderr};

pub fn run(inputs: &[PathBuf], out_dir: &Path, threads: Option<NonZeroUsize>, settings: &Settings) -> Result<ExitCode> {
    let mut jobs = plan(inputs, out_dir, &settings.languages)?;
    let total = jobs.len();
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(total);
    if threads > 1 {
        // Modules differ a thousandfold in size, and a large one that started last would finish alone.
        jobs.sort_by_key(|planned| planned.as_ref().ok().map(|planned| Reverse(planned.size)));
    }

    let bar = if io::stderr().is_terminal() { Some(ProgressBar::new(total as u64)) } else { None };
    let print_above_bar = |lines: &str| match &bar {
        Some(bar) => bar.suspend(|| print_stderr(lines)),
        None => print_stderr(lines),
    };
    let work = |planned: Result<Planned>| {
        let outcome = planned.and_then(|planned| planned.job.run(settings, &print_above_bar));
        if let Some(bar) = &bar {
            bar.inc(1);
        }
        outcome.inspect_err(|error| print_above_bar(&error_line(error))).unwrap_or_default()
    };
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let worker = || std::iter::from_fn(next).map(work).fold(Stats::default(), Stats::merge);
    let stats = thread::scope(|scope| {
        let (starting, all_started) = mpsc::channel::<()>();
        let start = |starting| {
            thread::Builder::new().spawn_scoped(scope, move || {
                drop(starting);
                worker()
            })
        };
        // A thread that cannot be started leaves its share to the others.
        let others: Vec<_> = std::iter::repeat_n(starting, threads.saturating_sub(1)).flat_map(start).collect();
        // Sleep until the others have started. Linux may queue a new thread behind this one for milliseconds, but it
        // wakes a sleeping thread on an idle core.
        _ = all_started.recv();
        let join = |other: thread::ScopedJoinHandle<Stats>| other.join().unwrap_or_else(|panic| resume_unwind(panic));
        others.into_iter().map(join).fold(worker(), Stats::merge)
    });
    if let Some(bar) = &bar {
        bar.finish_and_clear();
    }

    let optimised = stats.modules - stats.declined;
    let declined = stats.declined;
    let failed = total - stats.modules;
    print_stderr(&format!("{optimised} optimised, {declined} left unchanged, {failed} failed; {}\n", stats.sizes()));
    if settings.stats {
        print_stderr(&stats.stage_table());
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
