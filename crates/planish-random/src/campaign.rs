//! Testing Planish and the interpreter on many seeds.

use std::fmt;

use anyhow::Result;
use planish::Pass;
use planish_testkit::{Device, spirv_opt};

use crate::{Case, Failure, FailureKind, Features, Subject, Trial};

pub struct Finding {
    pub seed: u64,
    pub case: Case,
    pub subject: Subject,
    pub failure: Failure,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}: {}: {}", self.seed, self.subject, self.failure)
    }
}

/// Checks seeds, and counts what it has done. `to_string` gives the counts.
pub struct Campaign {
    device: Device,
    programs: u64,
    words: u64,
    outputs: u64,
    /// How many programs each pass changed when it ran alone.
    pub fired: Vec<(Pass, u64)>,
    on_lavapipe: u64,
    /// How many of those lavapipe got wrong itself.
    pub driver_faults: u64,
}

impl Campaign {
    pub fn new() -> Result<Campaign> {
        let (device, fired) = (Device::open()?, Pass::all().map(|pass| (pass, 0)).collect());
        Ok(Campaign { device, programs: 0, words: 0, outputs: 0, fired, on_lavapipe: 0, driver_faults: 0 })
    }

    /// Validates and interprets a program before and after each pass alone, and both pipelines.
    pub fn check_passes(&mut self, seed: u64) -> Option<Finding> {
        let case = Case::generate(seed, Features::all());
        self.programs += 1;
        self.words += case.words.len() as u64;
        let (subject, failure) = self.try_passes(seed, &case).err()?;
        Some(Finding { seed, case, subject, failure })
    }

    fn try_passes(&mut self, seed: u64, case: &Case) -> Result<(), (Subject, Failure)> {
        let mut trial = Trial::new(case).map_err(|failure| (Subject::Passes(Vec::new()), failure))?;
        let mut untouched = Vec::new();
        for subject in Subject::all(seed, case) {
            let output = trial.judge(|_| subject.optimize(case)).map_err(|failure| (subject.clone(), failure))?;
            match subject {
                Subject::Passes(passes) if passes.is_empty() => untouched = output,
                Subject::Passes(passes) if output != untouched => {
                    self.fired.iter_mut().filter(|(pass, _)| passes == [*pass]).for_each(|(_, count)| *count += 1);
                }
                _ => {}
            }
        }
        self.outputs += trial.outputs() as u64;
        Ok(())
    }

    /// Runs a program on both lavapipe and the interpreter.
    pub fn check_interpreter(&mut self, seed: u64) -> Option<Finding> {
        let case = Case::generate(seed, Features::LAVAPIPE).with_subgroup_size(self.device.subgroup_size());
        self.on_lavapipe += 1;
        let verdict = self.try_lavapipe(&case);
        self.driver_faults += u64::from(matches!(verdict, Ok(false)));
        Some(Finding { seed, failure: verdict.err()?, case, subject: Subject::Lavapipe })
    }

    /// Gives `false` if lavapipe differs from the interpreter, but agrees once spirv-opt has reshaped the program.
    /// Its own two answers then differ, so the fault is its own.
    fn try_lavapipe(&mut self, case: &Case) -> Result<bool, Failure> {
        let expected = Trial::new(case)?.expected;
        let mut compare = |words: &[u32]| case.run_on(&mut self.device, words)?.must_equal(&expected);
        let Err(failure) = FailureKind::DifferentResult.unless(|| compare(&case.words)) else { return Ok(true) };
        spirv_opt(&case.words, &["-O"]).and_then(|reshaped| compare(&reshaped)).map(|()| false).or(Err(failure))
    }

    fn retry(&mut self, case: &Case, subject: &Subject) -> Option<Failure> {
        match subject {
            Subject::Lavapipe => self.try_lavapipe(case).err(),
            _ => Trial::new(case).and_then(|mut trial| trial.judge(|_| subject.optimize(case))).err(),
        }
    }

    /// The same kind of failure on the smallest program that can be found.
    pub fn shrink(&mut self, finding: Finding) -> Finding {
        let Finding { seed, case, subject, mut failure } = finding;
        let case = case.shrink(|smaller| {
            let again = self.retry(smaller, &subject).filter(|again| again.kind == failure.kind);
            again.map(|again| failure = again).is_some()
        });
        Finding { seed, case, subject, failure }
    }

    /// What is at fault: the passes without any one of which the failure goes.
    pub fn blame(&mut self, finding: &Finding) -> String {
        match (&finding.subject, finding.failure.kind) {
            (_, FailureKind::BadProgram) => "the generator or the interpreter".into(),
            (Subject::Lavapipe, _) => "the interpreter or lavapipe".into(),
            (Subject::Passes(passes), _) if passes.is_empty() => "the reader or the writer".into(),
            (Subject::Specialized { .. }, _) => "specialisation, or a pass after it".into(),
            (subject, _) => {
                let needed = Pass::all().filter(|&pass| self.retry(&finding.case, &subject.without(pass)).is_none());
                let names = Vec::from_iter(needed.map(Pass::name));
                if names.is_empty() { "no single pass".into() } else { names.join(" with ") }
            }
        }
    }
}

impl fmt::Display for Campaign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Campaign { programs, outputs, on_lavapipe, driver_faults, .. } = self;
        let size = self.words / programs.max(&1);
        writeln!(f, "{programs} programs of {size} words on average gave {outputs} different outputs")?;
        writeln!(f, "{on_lavapipe} programs ran on lavapipe, which contradicted itself on {driver_faults}")?;
        let fired = self.fired.iter().map(|(pass, count)| format!("{pass} {count}"));
        write!(f, "programs that each pass changed: {}", Vec::from_iter(fired).join(", "))
    }
}
