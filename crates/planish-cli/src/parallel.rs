//! Runs the jobs of a batch on several threads, under a progress bar.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use indicatif::ProgressBar;

/// The bar, if standard error is a terminal.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// Lets `print` write above the bar.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// Gives the results in no fixed order. The default is a thread for each core.
pub fn run<J: Send, T: Send>(
    mut jobs: Vec<J>,
    threads: Option<NonZeroUsize>,
    size: impl Fn(&J) -> u64,
    work: impl Fn(J, &Progress) -> T + Sync,
) -> Vec<T> {
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(jobs.len());
    if threads > 1 {
        // Modules differ a thousandfold in size, and a large one that started last would finish alone.
        jobs.sort_by_key(|job| std::cmp::Reverse(size(job)));
    }
    let progress = Progress(io::stderr().is_terminal().then(|| ProgressBar::new(jobs.len() as u64)));
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let worker = || {
        let mut results = Vec::new();
        while let Some(job) = next() {
            results.push(work(job, &progress));
            if let Some(bar) = &progress.0 {
                bar.inc(1);
            }
        }
        results
    };
    let results = thread::scope(|scope| {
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
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    if let Some(bar) = &progress.0 {
        bar.finish_and_clear();
    }
    results
}
