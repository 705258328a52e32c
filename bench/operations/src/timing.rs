//! The one way in which every library is timed and checked.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use anyhow::{Result, anyhow};
use cpu_time::ProcessTime;

use crate::catalogue::{Expected, Run};

/// A short run is repeated for this many seconds before each wait, which hides the latency of waiting.
const SAMPLE_SECONDS: f64 = 0.02;
/// Sampling ends after this many seconds, or after this many samples.
const BUDGET_SECONDS: f64 = 1.5;
const MAX_SAMPLES: usize = 9;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Clock {
    Wall,
    /// CPU time of all this process's threads: for a busy machine whose device is a CPU
    Cpu,
}

pub enum Outcome {
    /// The seconds that one run takes.
    Right(f64),
    Wrong(String),
    Failed(String),
}

impl Outcome {
    pub fn seconds(&self) -> Option<f64> {
        match self {
            Outcome::Right(seconds) => Some(*seconds),
            _ => None,
        }
    }

    pub fn better(self, other: Outcome) -> Outcome {
        let seconds = |outcome: &Outcome| outcome.seconds().unwrap_or(f64::INFINITY);
        if seconds(&other) < seconds(&self) { other } else { self }
    }
}

pub struct Timer {
    pub clock: Clock,
}

impl Timer {
    /// Times what `prepare` returns, and tells the user of the outcome at once.
    pub fn measure(&self, label: &str, expected: &Expected, prepare: impl FnOnce() -> Result<Box<dyn Run>>) -> Outcome {
        eprint!("{label}: ");
        let outcome = guard(|| self.check_and_time(&mut *prepare()?, expected));
        let outcome = outcome.unwrap_or_else(|error| Outcome::Failed(format!("{error:#}")));
        match &outcome {
            Outcome::Right(_) => {}
            Outcome::Wrong(cause) => eprintln!("wrong: {cause}"),
            Outcome::Failed(cause) => eprintln!("failed: {cause}"),
        }
        outcome
    }

    fn check_and_time(&self, run: &mut dyn Run, expected: &Expected) -> Result<Outcome> {
        // The first run compiles kernels and allocates, so it does not count.
        sample(run, 1)?;
        if let Err(difference) = expected.check(&run.outputs()?) {
            return Ok(Outcome::Wrong(difference.to_string()));
        }
        let start = Instant::now();
        let mut samples = vec![sample(run, 1)?];
        let repeats = (SAMPLE_SECONDS / samples[0].wall).ceil().min(1000.0) as u32;
        if repeats > 1 {
            samples[0] = sample(run, repeats)?;
        }
        while samples.len() < MAX_SAMPLES && start.elapsed().as_secs_f64() < BUDGET_SECONDS {
            samples.push(sample(run, repeats)?);
        }
        // A run may go wrong only on memory that an earlier one has used.
        if let Err(difference) = expected.check(&run.outputs()?) {
            return Ok(Outcome::Wrong(format!("when it is run again, {difference}")));
        }
        let (wall, cpu) = (median(samples.iter().map(|it| it.wall)), median(samples.iter().map(|it| it.cpu)));
        eprintln!("{:.3} ms, {:.3} ms of CPU time, {} × {repeats} runs", wall * 1e3, cpu * 1e3, samples.len());
        Ok(Outcome::Right(match self.clock {
            Clock::Wall => wall,
            Clock::Cpu => cpu,
        }))
    }
}

/// Seconds for each run.
struct Sample {
    wall: f64,
    cpu: f64,
}

fn sample(run: &mut dyn Run, repeats: u32) -> Result<Sample> {
    let (wall, cpu) = (Instant::now(), ProcessTime::try_now()?);
    (0..repeats).try_for_each(|_| run.start())?;
    run.wait()?;
    Ok(Sample { wall: (wall.elapsed() / repeats).as_secs_f64(), cpu: (cpu.try_elapsed()? / repeats).as_secs_f64() })
}

/// Of an even number, the lower one.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2]
}

/// wgpu reports errors by panicking, and one peer's error must not end the race.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        // The last line has the root cause.
        let cause = panic.downcast_ref::<String>().and_then(|message| message.trim().lines().last());
        Err(anyhow!("{}", cause.unwrap_or("it panicked").trim()))
    })
}
