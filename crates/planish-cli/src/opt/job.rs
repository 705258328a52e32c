//! Taking one module from its input to its output.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use planish::shader::Shader;
use planish::verify::{self, Checked, Outcome};
use planish::{Notice, Options, Pass, Stage};

use super::stats::{Stats, Stopwatch};
use crate::files::{self, Destination, input_name};
use crate::languages::{Languages, Output, read_shader};
use crate::messages::{guarded, notice_line, warning_line};

pub struct Settings {
    pub options: Options,
    pub print_after: Vec<Pass>,
    pub stats: bool,
    pub verify: bool,
    pub languages: Languages,
}

pub struct Job {
    pub input: PathBuf,
    /// The output as messages name it.
    pub output: PathBuf,
    pub destination: Destination,
}

impl Job {
    /// Gives notices and `--print-after` listings to `report`, as whole lines.
    pub fn run(&self, settings: &Settings, report: &dyn Fn(&str)) -> Result<Stats> {
        let input = files::read_bytes(&self.input)?;
        let mut stopwatch = if settings.stats { Some(Stopwatch::start()) } else { None };
        let shader = read_shader(&self.input, &input, settings.languages.from, &settings.languages.preprocessor)?;
        self.check_keeps_source(&input, &settings.languages)?;
        let bytes_before = input.len();
        drop(input);
        let original = if settings.verify { Some(shader.clone()) } else { None };
        let mut observer = |stage: Stage<'_>| {
            if let Some(stopwatch) = &mut stopwatch {
                stopwatch.stop_after(stage);
            }
            if let Some(pass) = stage.pass().filter(|pass| settings.print_after.contains(pass)) {
                report(&format!("// {}, after {pass}\n{}\n", input_name(&self.input), stage.text()));
            }
            if let Some(stopwatch) = &mut stopwatch {
                stopwatch.restart();
            }
        };
        let Output { bytes, notices, names } = guarded(&self.input, || {
            settings.languages.optimize(shader, &self.output, &settings.options, &mut observer)
        })?;
        let stages = stopwatch.map(Stopwatch::finish).unwrap_or_default();

        if let Some(original) = original {
            self.verify(original, &bytes, &notices, settings, report)?;
        }
        self.destination.write(&bytes).with_context(|| files::cannot_write(&self.output))?;
        if settings.languages.name_map {
            let mut path = self.output.clone();
            path.as_mut_os_string().push(".names.json");
            let map = serde_json::to_string_pretty(&names)? + "\n";
            Destination::of(&path)?.write(map.as_bytes()).with_context(|| files::cannot_write(&path))?;
        }
        for notice in &notices {
            report(&notice_line(&self.input, notice));
        }
        let declined = usize::from(notices.iter().any(Notice::is_decline));
        Ok(Stats { modules: 1, declined, bytes_before, bytes_after: bytes.len(), stages })
    }

    /// It is an error to replace a shader's source, or the input itself, with another language.
    fn check_keeps_source(&self, input: &[u8], languages: &Languages) -> Result<()> {
        let Destination::ExistingFile(path, _) = &self.destination else { return Ok(()) };
        let loses_input = languages.translates(&self.input, input, &self.output)
            && same_file::is_same_file(&self.input, path).unwrap_or(false);
        ensure!(
            !loses_input && !languages.would_replace_source(&self.output, path),
            "{}: not written, since that would replace a shader with one in another language; choose another output",
            self.output.display()
        );
        Ok(())
    }

    /// It is an error if the result differs from the original, and worth a notice if that cannot be judged.
    fn verify(
        &self,
        original: Shader,
        result: &[u8],
        notices: &[Notice],
        settings: &Settings,
        report: &dyn Fn(&str),
    ) -> Result<()> {
        let Checked { verdict, culprit, .. } = guarded(&self.input, || {
            let [before, after] = settings.languages.as_spirv(original, &self.output, result)?;
            let after = verify::with_samplers_moved_back(after, notices);
            verify::check(&before, &after, &settings.options, &verify::Settings::default())
        })?;
        let name = input_name(&self.input);
        match (&verdict.outcome, culprit) {
            (Outcome::Differ(difference), Some(culprit)) => {
                bail!("{name}: `{culprit}` changes what it does, so nothing is written: {difference}")
            }
            (Outcome::Agree, _) => report(&format!("{name}: before and after {verdict}\n")),
            _ => report(&warning_line(format_args!("{name}: not verified; {verdict}"))),
        }
        Ok(())
    }
}
