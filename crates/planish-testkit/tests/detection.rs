//! The kit must notice the faults that it exists to find.

use anyhow::{Result, bail};
use planish_spec::Op;
use planish_testkit::random::{Trial, Verdict, generate};
use planish_testkit::{Baseline, Device, compile_glsl, offsets_of};

fn shader(value: &str) -> Result<Vec<u32>> {
    compile_glsl(&format!(
        "#version 450
        layout(local_size_x = 64) in;
        layout(constant_id = 1) const uint GAIN = 3u;
        layout(binding = 0) buffer Words {{ uint words[]; }};
        void main() {{ uint x = words[gl_LocalInvocationIndex]; words[gl_LocalInvocationIndex] = {value}; }}"
    ))
}

/// An optimiser that turns every multiplication into an addition.
fn sabotage(module: &[u32]) -> Result<Vec<u32>> {
    let mut module = module.to_vec();
    for at in offsets_of(&module, Op::IMul) {
        module[at] = module[at] & !0xFFFF | u32::from(Op::IAdd.0);
    }
    Ok(module)
}

#[test]
fn each_kind_of_fault_gets_its_verdict() -> Result<()> {
    let device = &mut Device::open()?;
    let mut trial = Trial::new(device, shader("x * 2u")?)?;
    assert!(matches!(trial.judge(device, |_| shader("x + x")), Verdict::Agrees));
    assert!(matches!(trial.judge(device, sabotage), Verdict::Differs(_)));
    assert!(matches!(trial.judge(device, |words| Ok(words[..words.len() - 1].to_vec())), Verdict::Invalid(_)));
    assert!(matches!(trial.judge(device, |_| bail!("no")), Verdict::Fails(_)));
    assert!(matches!(trial.judge(device, |_| panic!("planted")), Verdict::Fails(how) if how.contains("planted")));
    Ok(())
}

#[test]
fn folding_a_specialisation_constant_to_its_default_is_noticed() -> Result<()> {
    let device = &mut Device::open()?;
    let error = Baseline::of(device, &shader("x * GAIN")?)?.check(device, &shader("x * 3u")?).unwrap_err();
    assert!(error.to_string().contains("specialisation constants [7, 2, 1"), "{error}");
    Ok(())
}

#[test]
fn a_seed_always_gives_the_same_shader() {
    assert_eq!(generate(7).0, generate(7).0);
    assert_ne!(generate(7).0, generate(8).0);
}

#[test]
fn shrinking_keeps_only_what_the_failure_needs() {
    let source = (0..).map(|seed| generate(seed).0).find(|source| source.to_string().contains("switch")).unwrap();
    let before = source.to_string();
    let after = source.shrink(|smaller| smaller.to_string().contains("switch")).to_string();
    assert_eq!(after.matches("switch").count(), 1, "{after}");
    assert!(!after.contains("case") && after.len() < before.len() / 2, "{after}");
}
