//! Runs z3.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::encoding::name;
use crate::term::Kind;
use crate::{Encoding, Term, lemmas};

/// The work that z3 may spend on one question, in its own units, which do not depend on the machine or its load.
const RESOURCE_LIMIT: u64 = 100_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("it is wrong where {0}")]
    Counterexample(String),
    #[error("z3 did not decide it within its resource limit")]
    Undecided,
    #[error("its guard never holds of a defined value")]
    Vacuous,
    #[error("its types do not fit")]
    IllTyped,
    #[error("cannot run z3 ({0}): run scripts/test, or install your system's package `z3`")]
    Io(#[from] io::Error),
    #[error("z3 said: {0}")]
    Unexpected(String),
}

pub struct Solver {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    proved: HashSet<Term>,
}

impl Solver {
    pub fn new() -> Result<Solver, Failure> {
        let mut command = Command::new("z3");
        // `semantics` never uses the results that SMT-LIB leaves open, so z3 may fix them.
        command.args(["-in", "rewriter.hi_fp_unspecified=true"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or(io::Error::other("no pipes"))?;
        Ok(Solver { process, input, output: BufReader::new(output), proved: HashSet::new() })
    }

    /// Shows that `claim` holds for all values of its variables.
    pub fn prove(&mut self, claim: Term) -> Result<(), Failure> {
        // One general claim serves for shifts by amounts of every width.
        let general = claim.generalised();
        if !self.proved.contains(&general) && (general == claim || self.prove(general).is_err()) {
            self.prove_anew(claim)?;
            self.proved.insert(claim);
        }
        Ok(())
    }

    /// How many different claims it has proved.
    pub fn count(&self) -> usize {
        self.proved.len()
    }

    /// Only circuits are sure to give a real counterexample, so they come last.
    fn prove_anew(&mut self, claim: Term) -> Result<(), Failure> {
        let lemmas = lemmas::instances(claim);
        if !lemmas.is_empty() && self.prove_as(Encoding::Opaque, Term::all(lemmas).implies(claim)).is_ok() {
            return Ok(());
        }
        if lemmas::divides_by_a_variable(claim) && self.prove_as(Encoding::Integers, claim).is_ok() {
            return Ok(());
        }
        self.prove_as(Encoding::Circuits, claim)
    }

    pub fn prove_as(&mut self, encoding: Encoding, claim: Term) -> Result<(), Failure> {
        let script = encoding.script(!claim).ok_or(Failure::Undecided)?;
        let answer = self.ask(&format!("(push)\n(set-option :rlimit {RESOURCE_LIMIT})\n{script}"))?;
        self.input.write_all(b"(set-option :rlimit 0)\n")?;
        let outcome = match answer.as_str() {
            "unsat" => Ok(()),
            "sat" => Err(Failure::Counterexample(self.solution(claim)?)),
            "unknown" => Err(Failure::Undecided),
            _ => return Err(Failure::Unexpected(answer)),
        };
        self.input.write_all(b"(pop)\n")?;
        outcome
    }

    pub(crate) fn is_satisfiable(&mut self, formula: Term) -> Result<bool, Failure> {
        match self.prove_as(Encoding::Circuits, !formula) {
            Ok(()) => Ok(false),
            Err(Failure::Counterexample(_)) => Ok(true),
            Err(failure) => Err(failure),
        }
    }

    /// The value of each number in `formula`, and the names of the booleans that are true.
    fn solution(&mut self, formula: Term) -> Result<String, Failure> {
        let mut values = Vec::new();
        for part in formula.parts() {
            if let Kind::Variable(variable) = &part.node().kind {
                match self.ask(&format!("(eval {} :completion true)\n", name(part)))?.as_str() {
                    "false" => {}
                    "true" => values.push(variable.clone()),
                    number => values.push(format!("{variable} = {}", number.replace('#', "0"))),
                }
            }
        }
        values.sort();
        Ok(values.join(", "))
    }

    fn ask(&mut self, commands: &str) -> io::Result<String> {
        self.input.write_all(commands.as_bytes())?;
        let mut answer = String::new();
        self.output.read_line(&mut answer)?;
        Ok(answer.trim().to_owned())
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        if self.process.kill().is_ok() {
            self.process.wait().ok();
        }
    }
}
