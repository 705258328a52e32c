//! The programs must show the faults that they exist to find.

use anyhow::{Result, bail};
use planish_random::{Case, FailureKind, Features, Trial, validate};
use planish_spec::Op;
use planish_spirv::edit::binary::filter;
use planish_testkit::{offsets_of, spirv_opt};

/// An optimiser that mistakes one opcode for another.
fn confuse(module: &[u32], from: Op, to: Op) -> Result<Vec<u32>> {
    let mut module = module.to_vec();
    for at in offsets_of(&module, from) {
        module[at] = module[at] & !0xFFFF | u32::from(to.0);
    }
    Ok(module)
}

fn verdict(case: &Case, optimize: impl FnOnce(&[u32]) -> Result<Vec<u32>>) -> Option<FailureKind> {
    Trial::new(case).and_then(|mut trial| trial.judge(optimize)).err().map(|failure| failure.kind)
}

fn cases_with(op: Op) -> impl Iterator<Item = Case> {
    (0..5000)
        .map(|seed| Case::generate(seed, Features::VULKAN))
        .filter(move |case| !offsets_of(&case.words, op).is_empty())
}

#[test]
fn a_seed_always_gives_the_same_program() {
    let words = |seed| Case::generate(seed, Features::VULKAN).words;
    assert_eq!(words(7), words(7));
    assert_ne!(words(7), words(8));
}

#[test]
fn each_kind_of_failure_is_told_apart() {
    let case = Case::generate(0, Features::VULKAN);
    assert_eq!(verdict(&case, |words| Ok(words.to_vec())), None);
    assert_eq!(verdict(&case, |_| bail!("no")), Some(FailureKind::NoOutput));
    assert_eq!(verdict(&case, |_| panic!("planted")), Some(FailureKind::NoOutput));
    assert_eq!(verdict(&case, |words| Ok(words[..words.len() - 1].to_vec())), Some(FailureKind::InvalidOutput));
    assert_eq!(verdict(&case, |words| confuse(words, Op::Return, Op::Unreachable)), Some(FailureKind::FaultyOutput));
}

/// Programs have dead code on purpose. This guards against their results coming to depend on too little.
#[test]
fn a_wrong_opcode_often_changes_the_results() {
    // None of these can keep a loop from ending, which would take long to find out.
    let mistakes = [(Op::IMul, Op::IAdd), (Op::BitwiseXor, Op::BitwiseOr), (Op::Not, Op::SNegate)];
    for (from, to) in mistakes {
        let is_noticed = |case: &Case| verdict(case, |words| confuse(words, from, to)).is_some();
        let noticed = cases_with(from).take(60).filter(is_noticed).count();
        assert!(noticed >= 10, "{to} for {from} was noticed in {noticed} programs of 60");
    }
}

#[test]
fn faults_in_images_and_fragments_are_noticed() {
    let mistakes = [(Op::Kill, Op::Return), (Op::DemoteToHelperInvocation, Op::Nop), (Op::DPdxFine, Op::DPdyFine)];
    let differs = |case: &Case, words: &[u32]| {
        case.run(words).is_ok_and(|outcome| outcome.must_equal(&case.run(&case.words).unwrap()).is_err())
    };
    for (from, to) in mistakes {
        let is_noticed = |case: Case| differs(&case, &confuse(&case.words, from, to).unwrap());
        assert!(cases_with(from).take(20).any(is_noticed), "{to} for {from}");
    }
    let without_writes = |case: &Case| filter(&case.words, |inst| inst.op != Op::ImageWrite);
    let noticed = cases_with(Op::ImageWrite).take(20).filter(|case| differs(case, &without_writes(case))).count();
    assert!(noticed >= 10, "a lost write was noticed in {noticed} programs of 20");
}

#[test]
fn taking_the_default_of_a_specialisation_constant_is_noticed() {
    let freeze = |words: &[u32]| spirv_opt(words, &["--freeze-spec-const"]);
    let noticed = |case: Case| verdict(&case, freeze) == Some(FailureKind::DifferentResult);
    assert!(cases_with(Op::SpecConstant).take(10).any(noticed));
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let fails = |case: &Case| {
        let verdict = verdict(case, |words| confuse(words, Op::BitwiseXor, Op::BitwiseOr));
        assert_ne!(verdict, Some(FailureKind::BadProgram), "an edited script gave a bad program");
        verdict == Some(FailureKind::DifferentResult)
    };
    let large = cases_with(Op::Switch).find(|case| case.words.len() > 1500 && fails(case)).unwrap();
    let small = large.shrink(fails);
    assert!(fails(&small) && small.words.len() < 300, "{} words are left", small.words.len());
}

#[test]
fn features_that_are_not_allowed_are_not_used() {
    let rare = [
        [Op::SpecConstant, Op::AtomicIAdd, Op::GroupNonUniformIAdd, Op::UConvert, Op::CopyMemory],
        [Op::ImageWrite, Op::ImageGather, Op::ImageSampleImplicitLod, Op::ConvertUToPtr, Op::PtrAccessChain],
        [Op::Kill, Op::DemoteToHelperInvocation, Op::DPdxFine, Op::MemoryBarrier, Op::IsInf],
    ];
    let rare = rare.as_flattened();
    assert!(rare.iter().all(|&op| cases_with(op).next().is_some()));
    for case in (0..300).map(|seed| Case::generate(seed, Features::WGSL)) {
        validate(&case.words).unwrap();
        assert!(rare.iter().all(|&op| offsets_of(&case.words, op).is_empty()));
    }
}
