//! Testing Planish and the interpreter on many seeds.

use std::cell::LazyCell;
use std::fmt;

use anyhow::Result;
use planish::Pass;
use planish_opt::Property;
use planish_testkit::{Device, spirv_opt};

use crate::{Case, Claims, Failure, FailureKind, Features, Subject, Trial};

/// The ways in which spirv-opt restructures a program.
const RESTRUCTURINGS: [&[&str]; 4] = [
    &["-O"],
    &["-Os"],
    &["--merge-return", "--inline-entry-points-exhaustive", "--eliminate-dead-functions"],
    &["--ssa-rewrite", "--loop-unroll", "--merge-blocks", "--if-conversion"],
];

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

/// Checks seeds, and counts what it has done.
pub struct Campaign {
    device: Device,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Counts {
    programs: u64,
    words: u64,
    with_each_pass: u64,
    with_loose_handles: u64,
    pub restructured: u64,
    /// How many programs spirv-opt refused or got wrong, and so did not restructure.
    pub spirv_opt_faults: u64,
    outputs: u64,
    /// How many claims of ranges, of trip counts and of uniformity a run put to the test.
    pub claims: [u64; 3],
    /// How many programs each pass changed when it ran alone.
    pub fired: Vec<(Pass, u64)>,
    on_lavapipe: u64,
    /// How many of those lavapipe got wrong itself.
    pub driver_faults: u64,
}

impl Campaign {
    pub fn new() -> Result<Campaign> {
        let counts = Counts { fired: Pass::all().map(|pass| (pass, 0)).collect(), ..Counts::default() };
        Ok(Campaign { device: Device::open()?, counts })
    }

    /// Validates and interprets a program before and after each pass alone, and both pipelines.
    pub fn check_passes(&mut self, seed: u64) -> Option<Finding> {
        self.counts.with_each_pass += 1;
        self.check(seed, |_| true)
    }

    /// The same for the two pipelines and the analyses alone, in a third of the time.
    pub fn check_pipelines(&mut self, seed: u64) -> Option<Finding> {
        self.check(seed, |subject| matches!(subject, Subject::Pipeline(..) | Subject::Analyses(_)))
    }

    fn check(&mut self, seed: u64, is_wanted: fn(&Subject) -> bool) -> Option<Finding> {
        let case = Case::generate(seed, Features::VULKAN);
        self.counts.programs += 1;
        self.counts.words += case.words.len() as u64;
        let subjects = Subject::all(seed, &case).into_iter().filter(is_wanted).collect();
        let (subject, failure) = self.try_subjects(&case, subjects).err()?;
        Some(Finding { seed, case, subject, failure })
    }

    /// The same for a program that keeps its buffers in variables, and for the passes and pipelines that must remove
    /// those variables.
    pub fn check_legalization(&mut self, seed: u64) -> Option<Finding> {
        let case = Case::generate(seed, Features::HLSL);
        self.counts.with_loose_handles += 1;
        let (subject, failure) = self.try_subjects(&case, Subject::legalizing()).err()?;
        Some(Finding { seed, case, subject, failure })
    }

    /// As [`Campaign::check_passes`], for a program that spirv-opt has restructured.
    pub fn check_restructured(&mut self, seed: u64) -> Option<Finding> {
        let flags = RESTRUCTURINGS[fastrand::Rng::with_seed(seed).usize(..RESTRUCTURINGS.len())];
        let Ok(case) = Case::generate(seed, Features::VULKAN).restructured(flags) else {
            self.counts.spirv_opt_faults += 1;
            return None;
        };
        self.counts.restructured += 1;
        // The shares of the passes are of programs as they are generated.
        let fired = self.counts.fired.clone();
        let verdict = self.try_subjects(&case, Subject::all(seed, &case));
        self.counts.fired = fired;
        let (subject, failure) = verdict.err()?;
        Some(Finding { seed, case, subject, failure })
    }

    /// Gives the subject's output, if it passes.
    fn try_subject(&mut self, trial: &mut Trial, case: &Case, subject: &Subject) -> Result<Vec<u32>, Failure> {
        let output = trial.judge(|_| subject.optimize(case))?;
        if let Subject::Analyses(_) = subject {
            for claim in FailureKind::NoOutput.unless(|| Claims::of(&output))?.check(case)? {
                let kind = match claim.property {
                    Property::InRange { .. } => 0,
                    Property::Trips { .. } => 1,
                    Property::UniformValue | Property::UniformControl => 2,
                };
                self.counts.claims[kind] += 1;
            }
        }
        Ok(output)
    }

    fn try_subjects(&mut self, case: &Case, subjects: Vec<Subject>) -> Result<(), (Subject, Failure)> {
        let mut trial = Trial::new(case).map_err(|failure| (Subject::NO_PASS, failure))?;
        let untouched = LazyCell::new(|| FailureKind::NoOutput.unless(|| Subject::NO_PASS.optimize(case)));
        for subject in subjects {
            let output = self.try_subject(&mut trial, case, &subject).map_err(|failure| (subject.clone(), failure))?;
            if let Subject::Passes(passes) = subject
                && output != *untouched.as_ref().map_err(|failure| (Subject::NO_PASS, failure.clone()))?
            {
                self.counts.fired.iter_mut().filter(|(pass, _)| passes == [*pass]).for_each(|(_, count)| *count += 1);
            }
        }
        self.counts.outputs += trial.outputs() as u64;
        Ok(())
    }

    /// Runs a program on both lavapipe and the interpreter.
    pub fn check_interpreter(&mut self, seed: u64) -> Option<Finding> {
        let case = Case::generate(seed, Features::LAVAPIPE).with_subgroup_size(self.device.subgroup_size());
        self.counts.on_lavapipe += 1;
        let verdict = self.try_lavapipe(&case);
        self.counts.driver_faults += u64::from(matches!(verdict, Ok(false)));
        Some(Finding { seed, failure: verdict.err()?, case, subject: Subject::Lavapipe })
    }

    /// Gives `false` if lavapipe differs from the interpreter, but agrees once spirv-opt has reshaped the program.
    /// Lavapipe then disagrees with itself, so it is at fault.
    fn try_lavapipe(&mut self, case: &Case) -> Result<bool, Failure> {
        let expected = Trial::new(case)?.expected;
        let mut compare = |words: &[u32]| case.run_on(&mut self.device, words)?.must_equal(&expected);
        let Err(failure) = FailureKind::DifferentResult.unless(|| compare(&case.words)) else { return Ok(true) };
        match spirv_opt(&case.words, &["-O"]).and_then(|reshaped| compare(&reshaped)) {
            Ok(()) => Ok(false),
            Err(_) => Err(failure),
        }
    }

    fn retry(&mut self, case: &Case, subject: &Subject) -> Option<Failure> {
        match subject {
            Subject::Lavapipe => self.try_lavapipe(case).err(),
            _ => Trial::new(case).and_then(|mut trial| self.try_subject(&mut trial, case, subject)).err(),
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

    /// The passes at fault: skipping any one of them removes the failure.
    pub fn blame(&mut self, finding: &Finding) -> String {
        match (&finding.subject, finding.failure.kind) {
            (_, FailureKind::BadProgram) => "the generator or the interpreter".into(),
            (Subject::Lavapipe, _) => "the interpreter or lavapipe".into(),
            (Subject::Passes(passes), _) if passes.is_empty() => "the reader or the writer".into(),
            (Subject::Analyses(_), _) => "an analysis, or a pass before it".into(),
            (Subject::LegalizeHlsl, _) => "legalisation".into(),
            (Subject::Specialized { .. }, _) => "specialisation, or a pass after it".into(),
            (subject, _) => {
                let needed = Pass::all().filter(|&pass| self.retry(&finding.case, &subject.without(pass)).is_none());
                let names = Vec::from_iter(needed.map(Pass::name));
                if names.is_empty() { "no single pass".into() } else { names.join(" with ") }
            }
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { programs, with_loose_handles, outputs, on_lavapipe, driver_faults, .. } = self;
        writeln!(f, "{programs} programs of {} words on average", self.words / programs.max(&1))?;
        writeln!(f, "{with_loose_handles} more with loose handles")?;
        writeln!(f, "{} more after spirv-opt, which failed on {}", self.restructured, self.spirv_opt_faults)?;
        writeln!(f, "{on_lavapipe} more on lavapipe, which contradicted itself on {driver_faults}")?;
        writeln!(f, "{outputs} different outputs")?;
        let [ranges, trips, uniformities] = self.claims;
        writeln!(f, "claims tested: {ranges} ranges, {trips} trip counts, {uniformities} of uniformity")?;
        let fired = self.fired.iter().map(|(pass, count)| format!("{pass} {count}"));
        write!(f, "of {} programs, each pass alone changed: {}", self.with_each_pass, Vec::from_iter(fired).join(", "))
    }
}
