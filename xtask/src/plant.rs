//! Measures what `planish verify` sees: plants one fault at a time in the part of an optimised module
//! that it covered, or in a decoration, and counts those that it reports.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use planish::verify::{Outcome, Settings, verify};
use planish_spec::{Decoration, Op};
use planish_testkit::spans;

/// The share of faults that must be reported. Some faults change no result, and those count as not reported.
const TARGET_PERCENT: usize = 90;

#[derive(clap::Args)]
pub struct Args {
    /// SPIR-V files.
    #[arg(required = true)]
    modules: Vec<PathBuf>,
    /// How many faults to plant in the code of each. One more goes in a decoration.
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

/// Decorations that restrict a driver, so that to lose one is a fault.
const RESTRICTIONS: [u32; 9] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Invariant,
    Decoration::NonUniform,
    Decoration::NoContraction,
    Decoration::Coherent,
    Decoration::Volatile,
];

/// Decorations whose number says where something is.
const POSITIONS: [u32; 5] =
    [Decoration::Location, Decoration::Binding, Decoration::Offset, Decoration::ArrayStride, Decoration::XfbStride];

/// What to put in place of a decoration, if a fault can be planted in it.
fn spoil_decoration(op: Op, instruction: &[u32]) -> Option<(String, Vec<u32>)> {
    match (op, instruction) {
        (Op::Decorate, &[_, _, kind]) | (Op::MemberDecorate, &[_, _, _, kind]) if RESTRICTIONS.contains(&kind) => {
            Some((format!("decoration {kind} dropped"), Vec::new()))
        }
        (Op::Decorate, &[_, _, kind, number]) | (Op::MemberDecorate, &[_, _, _, kind, number])
            if POSITIONS.contains(&kind) =>
        {
            let moved = [&instruction[..instruction.len() - 1], &[number.wrapping_add(16)]].concat();
            Some((format!("decoration {kind} raised by 16"), moved))
        }
        _ => None,
    }
}

/// What to put in place of an instruction, if a fault can be planted in it.
fn spoil(op: Op, instruction: &[u32]) -> Option<(String, Vec<u32>)> {
    let mut words = instruction.to_vec();
    let what = match op {
        Op::Store
        | Op::ImageWrite
        | Op::EmitVertex
        | Op::EmitStreamVertex
        | Op::SetMeshOutputsEXT
        | Op::TraceRayKHR
        | Op::ExecuteCallableKHR
        | Op::CooperativeMatrixStoreKHR => return Some((format!("Op{op} dropped"), Vec::new())),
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
        let decorations: Vec<_> =
            spans(&after).filter_map(|(op, span)| Some((span.clone(), spoil_decoration(op, &after[span])?))).collect();
        for (span, (what, words)) in faults.into_iter().take(args.faults).chain(rng.choice(decorations)) {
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
