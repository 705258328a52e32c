//! Taking one module from its input to its output.

use std::path::PathBuf;

use anyhow::{Context, Result};
use planish::{Options, Pass, Stage};

use super::stats::{Stats, Stopwatch};
use crate::files::{self, Destination, input_name};
use crate::languages::{Languages, read_shader};
use crate::messages::{guarded, notice_line};

pub struct Settings {
    pub options: Options,
    pub print_after: Vec<Pass>,
    pub stats: bool,
    pub languages: Languages,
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
        let input = files::read_bytes(&self.input)?;
        let mut stopwatch = settings.stats.then(Stopwatch::start);
        let shader = read_shader(&self.input, &input, settings.languages.from)?;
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
        let (bytes, notices) = guarded(&self.input, || {
            settings.languages.optimize(shader, &self.output, &settings.options, &mut observer)
        })?;
        let stages = stopwatch.map(Stopwatch::finish).unwrap_or_default();

        self.destination.write(&bytes).with_context(|| files::cannot_write(&self.output))?;
        for notice in &notices {
            tell(&notice_line(&self.input, notice));
        }
        let declined = usize::from(notices.iter().any(planish::Notice::is_decline));
        Ok(Stats { modules: 1, declined, bytes_before: input.len(), bytes_after: bytes.len(), stages })
    }
}
