//! Taking one module from its input to its output.

use std::path::PathBuf;

use anyhow::{Context, Result};
use planish::{Options, Pass, Stage};

use super::stats::{Stats, Stopwatch};
use crate::files::{self, Destination, input_name};
use crate::messages::{guarded, notice_line};

pub struct Settings {
    pub options: Options,
    pub print_after: Vec<Pass>,
    pub stats: bool,
}

pub struct Job {
    pub input: PathBuf,
    /// The output as messages name it.
    pub output: PathBuf,
    pub destination: Destination,
}

impl Job {
    /// Gives notices and `--print-after` listings to `tell`, as whole lines.
    pub fn run(&self, settings: &Settings, tell: &dyn Fn(&str)) -> Result<Stats> {
        let words = files::read_module(&self.input)?;
        let mut stopwatch = settings.stats.then(Stopwatch::start);
        let mut observer = |stage: Stage<'_>| {
            if let Some(stopwatch) = &mut stopwatch {
                stopwatch.stop_after(stage);
            }
            if let Some(pass) = stage.pass().filter(|pass| settings.print_after.contains(pass)) {
                tell(&format!("// {}, after {pass}\n{}\n", input_name(&self.input), stage.text()));
            }
            if let Some(stopwatch) = &mut stopwatch {
                stopwatch.restart();
            }
        };
        let optimized = guarded(&self.input, || planish::optimize_observed(&words, &settings.options, &mut observer))?;
        let stages = stopwatch.map(Stopwatch::finish).unwrap_or_default();

        let bytes = planish::bytes_from_words(&optimized.words);
        self.destination.write(&bytes).with_context(|| files::cannot_write(&self.output))?;
        for notice in &optimized.notices {
            tell(&notice_line(&self.input, notice));
        }
        let declined = usize::from(!optimized.notices.is_empty());
        Ok(Stats { modules: 1, declined, bytes_before: size_of_val(&words[..]), bytes_after: bytes.len(), stages })
    }
}
