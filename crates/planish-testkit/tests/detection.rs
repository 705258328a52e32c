//! The kit must notice the faults that it exists to find.

use anyhow::Result;
use planish_spec::Op;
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
fn wrong_results_and_invalid_modules_are_noticed() -> Result<()> {
    let (device, original) = (&mut Device::open()?, shader("x * 2u")?);
    let mut baseline = Baseline::of(device, &original)?;
    baseline.check(device, &shader("x + x")?)?;
    let mut complaint = |module: &[u32]| baseline.check(device, module).unwrap_err().to_string();
    assert!(complaint(&sabotage(&original)?).starts_with("different result"));
    assert!(complaint(&original[..original.len() - 1]).starts_with("invalid output"));
    Ok(())
}

#[test]
fn folding_a_specialisation_constant_to_its_default_is_noticed() -> Result<()> {
    let device = &mut Device::open()?;
    let error = Baseline::of(device, &shader("x * GAIN")?)?.check(device, &shader("x * 3u")?).unwrap_err();
    assert!(error.to_string().contains("specialisation constants [7, 2, 1"), "{error}");
    Ok(())
}
