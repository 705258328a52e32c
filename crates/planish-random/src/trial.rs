//! Judging optimised forms of one program.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use rustc_hash::FxHashSet;

use crate::validator::{validate, validate_with};
use crate::{Case, Features, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The program itself is invalid or faults, so the generator or the interpreter is wrong.
    BadProgram,
    /// The optimiser panicked, gave an error or declined.
    NoOutput,
    InvalidOutput,
    /// The output does something undefined.
    FaultyOutput,
    DifferentResult,
    /// A run contradicts an analysis.
    FalseClaim,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
}

impl FailureKind {
    /// Does `work`, where an error or a panic is a failure of this kind.
    pub(crate) fn unless<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T, Failure> {
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(anyhow!("panic: {}", message.unwrap_or("no message")))
        });
        result.map_err(|error| Failure { kind: self, detail: format!("{error:#}") })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            FailureKind::BadProgram => "the program itself is wrong",
            FailureKind::NoOutput => "no output",
            FailureKind::InvalidOutput => "invalid output",
            FailureKind::FaultyOutput => "the output faults",
            FailureKind::DifferentResult => "different result",
            FailureKind::FalseClaim => "false claim",
        };
        write!(f, "{what}: {}", self.detail)
    }
}

impl std::error::Error for Failure {}

/// A case, and what the interpreter makes of it.
pub struct Trial<'a> {
    case: &'a Case,
    pub expected: Outcome,
    /// The outputs that have passed. Passes that find nothing to do all give the same one.
    passed: FxHashSet<Vec<u32>>,
}

impl Trial<'_> {
    pub fn new(case: &Case) -> Result<Trial<'_>, Failure> {
        FailureKind::BadProgram
            .unless(|| validate_with(&case.words, case.features.contains(Features::LOOSE_HANDLES)))?;
        let expected = FailureKind::BadProgram.unless(|| case.run(&case.words))?;
        Ok(Trial { case, expected, passed: FxHashSet::default() })
    }

    /// Gives what `optimize` makes of the program, if that is valid and has the same results.
    pub fn judge(&mut self, optimize: impl FnOnce(&[u32]) -> Result<Vec<u32>>) -> Result<Vec<u32>, Failure> {
        let output = FailureKind::NoOutput.unless(|| optimize(&self.case.words))?;
        if !self.passed.contains(&output) {
            FailureKind::InvalidOutput.unless(|| validate(&output))?;
            let outcome = FailureKind::FaultyOutput.unless(|| self.case.run(&output))?;
            FailureKind::DifferentResult.unless(|| outcome.must_equal(&self.expected))?;
            self.passed.insert(output.clone());
        }
        Ok(output)
    }

    /// How many different outputs have passed.
    pub fn outputs(&self) -> usize {
        self.passed.len()
    }
}
