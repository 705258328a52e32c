//! Random programs give the same results after SPIR-V to WGSL, and again after WGSL to WGSL.
//!
//! `PLANISH_SEEDS=A..B` chooses other seeds. With `PLANISH_DAWN`, the results are also those of a browser.

use anyhow::{Result, ensure};
use planish::shader::{Language, Shader, Text};
use planish::{Notice, Options};
use planish_random::{Case, Failure, FailureKind, Features, Trial};
use planish_spec::{Decoration, Op};
use planish_spirv::edit::binary::filter;

use crate::dawn::Dawn;
use crate::{keep, variants};

/// What WGSL has, and what can be put in its terms.
const FEATURES: Features = Features::WGSL
    .union(Features::MIXED_SIGNS)
    .union(Features::RARE_INSTRUCTIONS)
    .union(Features::RARE_EXITS)
    .union(Features::OUTLIVING_VALUES)
    .union(Features::WRAPPING_LOOPS)
    .union(Features::PUSH_CONSTANTS)
    .union(Features::SPEC_CONSTANTS)
    .union(Features::ATOMICS)
    .union(Features::BUFFER_BLOCKS);

/// The uses of specialisation constants and atomics that WGSL lacks. A program with one is made again without those.
const LACKING: [&str; 2] =
    ["a specialisation constant as the length", "an atomic operation on a component of a vector"];

/// WGSL has no `precise`, and these programs round nothing.
fn imprecise(words: &[u32]) -> Vec<u32> {
    filter(words, |inst| !matches!((inst.op, inst.operands), (Op::Decorate, [_, Decoration::NoContraction])))
}

fn translate(shader: Shader, (options, text): &(Options, Text), latest: &mut String) -> Result<Vec<u32>> {
    let output = shader.optimize_to_text(*text, options, &mut |_| {})?;
    *latest = output.code;
    ensure!(output.notices.iter().all(|it| matches!(it, Notice::OnlyWgpu { .. })), "{:?}", output.notices);
    keep(latest);
    Ok(Shader::parse(latest, Language::Wgsl, "output")?.unchecked().into_spirv()?)
}

/// `latest` gets each WGSL text in turn.
fn check(case: &Case, seed: u64, latest: &mut String, dawn: &mut Option<Dawn>) -> Result<(), Failure> {
    let (mut trial, variants) = (Trial::new(case)?, variants());
    let (first, second) = (&variants[seed as usize % 3], &variants[seed as usize / 3 % 3]);
    trial.judge(|words| translate(Shader::from_spirv(imprecise(words)), first, latest))?;
    let from_spirv = latest.clone();
    trial.judge(|_| translate(Shader::parse(&*latest, Language::Wgsl, "input")?, second, latest))?;
    let Some(dawn) = dawn else { return Ok(()) };
    if seed.is_multiple_of(2) {
        *latest = from_spirv;
    }
    // With one workgroup, these qualifiers of wgpu's change nothing.
    let outcome = dawn
        .run(case, &latest.replace("@coherent", "").replace("@volatile", ""))
        .and_then(|outcome| outcome.must_equal(&trial.expected));
    outcome.map_err(|error| Failure { kind: FailureKind::FaultyOutput, detail: format!("in Dawn, {error}") })
}

#[test]
fn programs_survive_the_trip() {
    let seeds = std::env::var("PLANISH_SEEDS").unwrap_or("0..90".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let dawn = &mut Dawn::if_asked_for();
    if dawn.is_none() {
        planish_testkit::skipped("the runs in Dawn, since PLANISH_DAWN is not set");
    }
    // lavapipe miscounts such loops.
    let features = if dawn.is_some() { FEATURES - Features::WRAPPING_LOOPS } else { FEATURES };
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let (mut case, mut latest) = (Case::generate(seed, features), String::new());
        let mut outcome = check(&case, seed, &mut latest, dawn);
        if outcome.as_ref().is_err_and(|it| LACKING.iter().any(|feature| it.detail.contains(feature))) {
            case = Case::generate(seed, features - Features::SPEC_CONSTANTS - Features::ATOMICS);
            outcome = check(&case, seed, &mut latest, dawn);
        }
        if let Err(failure) = outcome {
            let case =
                case.shrink(|case| check(case, seed, &mut latest, dawn).is_err_and(|it| it.kind == failure.kind));
            latest.clear();
            let failure = check(&case, seed, &mut latest, dawn).unwrap_err();
            panic!("seed {seed}: {failure}\n{}\n{latest}", planish::print(&case.words).unwrap());
        }
    }
}
