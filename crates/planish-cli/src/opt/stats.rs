//! Sizes and times, for `--stats` and a batch's summary.

use std::time::{Duration, Instant};

use planish::Stage;

/// Totals over the modules that were written.
#[derive(Default)]
pub struct Stats {
    pub modules: usize,
    pub declined: usize,
    pub bytes_before: usize,
    pub bytes_after: usize,
    pub stages: Stages,
}

impl Stats {
    pub fn merge(mut self, other: Stats) -> Stats {
        self.modules += other.modules;
        self.declined += other.declined;
        self.bytes_before += other.bytes_before;
        self.bytes_after += other.bytes_after;
        for row in other.stages.0 {
            self.stages.add(row);
        }
        self
    }

    pub fn sizes(&self) -> String {
        let (before, after) = (self.bytes_before, self.bytes_after);
        let change = (after as f64 - before as f64) / before.max(1) as f64;
        format!("{before} -> {after} bytes ({:+.1}%)", change * 100.0)
    }

    pub fn stage_table(&self) -> String {
        let mut rows: Vec<Row> = self.stages.0.clone();
        rows.sort_by_key(|row| row.name == WRITE);
        rows.push(rows.iter().fold(Row { name: "total", ..Row::default() }, Row::plus));
        let mut table = format!("{:<16} {:>7} {:>10} {:>16}\n", "stage", "runs", "ms", "IR instructions");
        for Row { name, runs, time, growth } in rows {
            table += &format!("{name:<16} {runs:>7} {:>10.3} {growth:>+16}\n", time.as_secs_f64() * 1e3);
        }
        table
    }
}

const READ: &str = "read";
const WRITE: &str = "write";

/// A row for each stage, in the order of their first runs.
#[derive(Default)]
pub struct Stages(Vec<Row>);

#[derive(Clone, Copy, Default)]
struct Row {
    name: &'static str,
    runs: usize,
    time: Duration,
    /// The IR instructions that it added, less those that it removed.
    growth: isize,
}

impl Row {
    fn plus(self, other: &Row) -> Row {
        Row { runs: self.runs + other.runs, time: self.time + other.time, growth: self.growth + other.growth, ..self }
    }
}

impl Stages {
    fn add(&mut self, new: Row) {
        match self.0.iter_mut().find(|row| row.name == new.name) {
            Some(row) => *row = row.plus(&new),
            None => self.0.push(new),
        }
    }
}

/// Times the stages of one module, leaving out the time that is spent looking at them.
pub struct Stopwatch {
    started: Instant,
    instructions: usize,
    stages: Stages,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { started: Instant::now(), instructions: 0, stages: Stages::default() }
    }

    pub fn stop_after(&mut self, stage: Stage<'_>) {
        let time = self.started.elapsed();
        let before = self.instructions;
        self.instructions = stage.instructions();
        let growth = self.instructions as isize - before as isize;
        self.stages.add(Row { name: stage.name(), runs: 1, time, growth });
    }

    pub fn restart(&mut self) {
        self.started = Instant::now();
    }

    pub fn finish(mut self) -> Stages {
        // A module that the reader declined has had no stage.
        let name = if self.stages.0.is_empty() { READ } else { WRITE };
        self.stages.add(Row { name, runs: 1, time: self.started.elapsed(), growth: 0 });
        self.stages
    }
}
