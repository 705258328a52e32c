//! What each stage did to a module, as the page's script reads it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use planish::{Error, Listing, Notice, Options, Part, Pass, Stage};
use serde_json::json;

use super::diff::diff;

/// A step takes microseconds, so one interruption would dwarf it. Its least time in this many runs counts.
const TIMED_RUNS: usize = 5;

#[derive(Default)]
pub struct Report {
    steps: Vec<Step>,
    /// Each text that a part has had, as its name and its differences from the one before.
    versions: Vec<(String, String)>,
    /// The parts that the module has by now: the text, and its index in `versions`.
    current: HashMap<String, (String, usize)>,
    listing: Listing,
    /// One for each step, and one more for writing.
    times: Vec<Duration>,
    bytes: [usize; 2],
    pub notices: Vec<Notice>,
}

struct Step {
    name: &'static str,
    about: Option<&'static str>,
    function: Option<String>,
    /// The size of the module afterwards.
    instructions: usize,
    changed: Vec<usize>,
    dropped: Vec<String>,
}

impl Report {
    /// The times come from runs of their own, which printing does not disturb.
    pub fn of(words: &[u32], options: &Options) -> Result<Report, Error> {
        let mut report = Report::default();
        let optimized = planish::optimize_observed(words, options, &mut |stage| report.record(stage))?;
        report.bytes = [words, &optimized.words].map(size_of_val);
        report.notices = optimized.notices;

        report.times = vec![Duration::MAX; report.steps.len() + 1];
        for _ in 0..TIMED_RUNS {
            let mut moments = Vec::with_capacity(report.steps.len() + 2);
            moments.push(Instant::now());
            planish::optimize_observed(words, options, &mut |_| moments.push(Instant::now()))?;
            moments.push(Instant::now());
            for (time, pair) in report.times.iter_mut().zip(moments.windows(2)) {
                *time = (pair[1] - pair[0]).min(*time);
            }
        }
        Ok(report)
    }

    /// Whether the module was not even read.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    fn record(&mut self, stage: Stage<'_>) {
        let (mut changed, mut dropped) = (Vec::new(), Vec::new());
        for Part { name, text, .. } in self.listing.update(stage) {
            let old = self.current.remove(&name);
            match (old, text) {
                (_, None) => dropped.push(name),
                (Some(old), Some(text)) if old.0 == text => {
                    self.current.insert(name, old);
                }
                (old, Some(text)) => {
                    // What has just been read is not a change.
                    let before = old.as_ref().map_or(if self.is_empty() { &*text } else { "" }, |old| &old.0);
                    changed.push(self.versions.len());
                    self.versions.push((name.clone(), diff(before, &text)));
                    self.current.insert(name, (text, self.versions.len() - 1));
                }
            }
        }
        self.steps.push(Step {
            name: stage.name(),
            about: stage.pass().map(Pass::about),
            function: self.listing.subject(stage).map(String::from),
            instructions: self.listing.instructions(),
            changed,
            dropped,
        });
    }

    pub fn to_json(&self, input: &str) -> String {
        let microseconds = |time: &Duration| time.as_nanos() as f64 / 1e3;
        let step = |(step, time): (&Step, &Duration)| {
            json!({
                "name": step.name,
                "about": step.about,
                "function": step.function,
                "instructions": step.instructions,
                "microseconds": microseconds(time),
                "changed": step.changed,
                "dropped": step.dropped,
            })
            .to_string()
        };
        // Each step is serialised at once: there may be 100,000, and JSON values take ten times the memory of text.
        let mut steps: Vec<String> = self.steps.iter().zip(&self.times).map(step).collect();
        let write = Step {
            name: "write",
            about: None,
            function: None,
            instructions: self.listing.instructions(),
            changed: Vec::new(),
            dropped: Vec::new(),
        };
        if let Some(time) = self.times.last() {
            steps.push(step((&write, time)));
        }
        let rest = json!({
            "input": input,
            "version": env!("CARGO_PKG_VERSION"),
            "bytes": self.bytes,
            "notices": self.notices.iter().map(Notice::to_string).collect::<Vec<_>>(),
            "declarations": self.listing.declarations(),
            "versions": self.versions.iter().map(|(name, rows)| json!({ "name": name, "rows": rows })).collect::<Vec<_>>(),
        });
        format!(r#"{{"steps":[{}],{}"#, steps.join(","), &rest.to_string()[1..])
    }
}
