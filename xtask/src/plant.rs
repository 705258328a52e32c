//! Measures what `planish verify` sees: plants one fault at a time in the part of an optimised module
//! that it covered, or in a decoration, and counts those that it reports.
//!
//! Some faults change no result. One that is not reported gets several more searches, with other seeds, and counts as
//! missed if any of those reports it. The rest are counted apart, and can be saved and read.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use planish::verify::{Outcome, Settings, verify};
use planish_spec::{Decoration, Op};
use planish_testkit::{spans, to_bytes};

/// The share that must be reported, of the faults that are known to change a result.
const TARGET_PERCENT: usize = 97;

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
    /// How many more searches a fault gets that was not reported.
    #[arg(long, default_value_t = 10)]
    retries: u64,
    /// Write each module whose fault was not reported to this folder.
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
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
    let mut rng = Rng::with_seed(args.seed);
    let (mut reported, mut missed, mut unseen) = (0, 0, 0);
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
            let is_reported = |seed: u64| {
                let mut settings = Settings::default();
                settings.seed = seed;
                matches!(verify(&before, &spoiled, &settings).outcome, Outcome::Differ(_))
            };
            if is_reported(0) {
                reported += 1;
                continue;
            }
            let is_missed = (1..=args.retries).any(is_reported);
            *(if is_missed { &mut missed } else { &mut unseen }) += 1;
            println!("  {}: {what} at word {}", if is_missed { "missed" } else { "never seen" }, span.start);
            if let Some(folder) = &args.save {
                fs::create_dir_all(folder)?;
                let stem = path.file_stem().unwrap_or_default().display();
                fs::write(folder.join(format!("{stem}.{}.spv", span.start)), to_bytes(&spoiled))?;
            }
        }
    }
    println!("{reported} faults were reported, {missed} were missed, and {unseen} changed no result in any search");
    ensure!(reported > 0 && 100 * reported >= TARGET_PERCENT * (reported + missed), "that is under {TARGET_PERCENT}%");
    Ok(())
}
