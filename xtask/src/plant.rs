//! Measures what `planish verify` sees: plants one fault at a time in the part of an optimised module
//! that it covered, and counts those that it reports.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use planish::verify::{Outcome, Settings, verify};
use planish_spec::Op;
use planish_testkit::spans;

/// The share of faults that must be reported. Some faults change no result, and those count as not reported.
const TARGET_PERCENT: usize = 90;

#[derive(clap::Args)]
pub struct Args {
    /// SPIR-V files.
    #[arg(required = true)]
    modules: Vec<PathBuf>,
    /// How many faults to plant in each.
    #[arg(long, default_value_t = 4)]
    faults: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Opcodes that take the same operands and give another result.
const CONFUSED: [[Op; 2]; 16] = [
    [Op::IAdd, Op::ISub],
    [Op::IMul, Op::IAdd],
    [Op::UDiv, Op::UMod],
    [Op::FAdd, Op::FSub],
    [Op::FMul, Op::FDiv],
    [Op::BitwiseAnd, Op::BitwiseOr],
    [Op::BitwiseXor, Op::BitwiseAnd],
    [Op::LogicalAnd, Op::LogicalOr],
    [Op::ShiftLeftLogical, Op::ShiftRightLogical],
    [Op::IEqual, Op::INotEqual],
    [Op::ULessThan, Op::UGreaterThanEqual],
    [Op::UGreaterThan, Op::ULessThanEqual],
    [Op::SLessThan, Op::SGreaterThanEqual],
    [Op::SGreaterThan, Op::SLessThanEqual],
    [Op::FOrdLessThan, Op::FOrdGreaterThanEqual],
    [Op::FOrdGreaterThan, Op::FOrdLessThanEqual],
];

/// What to put in place of an instruction, if a fault can be planted in it.
fn spoil(op: Op, instruction: &[u32]) -> Option<(String, Vec<u32>)> {
    let mut words = instruction.to_vec();
    let what = match op {
        Op::Store => return Some(("OpStore dropped".into(), Vec::new())),
        Op::Select | Op::BranchConditional => {
            let first = if op == Op::Select { 4 } else { 2 };
            words.swap(first, first + 1);
            format!("Op{op} inverted")
        }
        _ => {
            let other =
                CONFUSED.iter().find_map(|pair| pair.iter().position(|&one| one == op).map(|side| pair[1 - side]))?;
            words[0] = words[0] & !0xFFFF | u32::from(other.0);
            format!("Op{op} made Op{other}")
        }
    };
    Some((what, words))
}

pub fn run(args: &Args) -> Result<()> {
    let (mut rng, mut planted, mut reported) = (Rng::with_seed(args.seed), 0, 0);
    for path in &args.modules {
        let name = path.display();
        let before = planish::words_from_bytes(&fs::read(path).with_context(|| name.to_string())?)?;
        let after = planish::optimize(&before, &planish::Options::default())?.words;
        let verdict = verify(&before, &after, &Settings::default());
        println!("{name}: {verdict}");
        ensure!(!matches!(verdict.outcome, Outcome::Differ(_)), "it differs with no fault planted");
        if !matches!(verdict.outcome, Outcome::Agree) {
            continue;
        }
        let covered = spans(&after).filter(|(_, span)| verdict.coverage[1].contains(span.start));
        let mut faults: Vec<_> =
            covered.filter_map(|(op, span)| Some((span.clone(), spoil(op, &after[span])?))).collect();
        rng.shuffle(&mut faults);
        for (span, (what, words)) in faults.into_iter().take(args.faults) {
            let spoiled = [&after[..span.start], &words, &after[span.end..]].concat();
            let outcome = verify(&before, &spoiled, &Settings::default()).outcome;
            planted += 1;
            match outcome {
                Outcome::Differ(_) => reported += 1,
                Outcome::Agree => println!("  missed: {what} at word {}", span.start),
                Outcome::CannotJudge(why) => println!("  not judged: {what} at word {}: {why}", span.start),
            }
        }
    }
    println!("{reported} of {planted} planted faults were reported");
    ensure!(planted > 0 && 100 * reported >= TARGET_PERCENT * planted, "that is under {TARGET_PERCENT}%");
    Ok(())
}
