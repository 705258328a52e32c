//! `--legalize-hlsl`. Each shader in `hlsl/` says on its second line which descriptors it uses, in order.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use planish::{Change, Options, Step};
use planish_spec::Op;
use planish_testkit::{Baseline, Device, assemble, build, compile_glsl, compile_glsl_with, count, validate};

use crate::{functions, in_every_order, make, refusal, take, uses};

fn compile(source: &str, stage: &str) -> Result<Vec<u32>> {
    compile_glsl_with(source, stage, &["-D", "-Od", "-e", "main", "--auto-map-bindings"])
}

/// A shader of `hlsl/`, and the uses that it lists.
fn shader(path: &Path) -> Result<(Vec<u32>, Vec<String>)> {
    let source = fs::read_to_string(path)?;
    let listed = source.lines().find_map(|line| line.strip_prefix("// Uses: ")).context("it lists no uses")?;
    let stage = path.extension().and_then(|stage| stage.to_str()).context("it has no stage")?;
    Ok((compile(&source, stage)?, listed.split(' ').map(str::to_owned).collect()))
}

#[test]
fn illegal_shaders_become_legal_and_use_the_same_descriptors() -> Result<()> {
    for entry in fs::read_dir("tests/legalize/hlsl")? {
        let path = entry?.path();
        let (input, expected) = shader(&path).with_context(|| path.display().to_string())?;
        for output in in_every_order(&input, Change::LegalizeHlsl).with_context(|| path.display().to_string())? {
            assert_eq!(uses(&output)?, expected, "{}", path.display());
            assert_eq!(count(&output, Op::Function), 1, "{}", path.display());
        }
    }
    Ok(())
}

#[test]
fn optimising_alone_takes_handles_out_of_variables() -> Result<()> {
    for name in ["structs.frag", "choices.frag", "loops.frag", "statics.frag", "carried.frag", "images.comp"] {
        let (input, expected) = shader(&Path::new("tests/legalize/hlsl").join(name))?;
        let output = take(&input, &[Step::Optimize])?;
        validate(&output).context(name)?;
        assert_eq!(uses(&output)?, expected, "{name}");
    }
    Ok(())
}

#[test]
fn buffers_and_arguments_as_dxc_writes_them_give_the_right_results() -> Result<()> {
    let device = &mut Device::open()?;
    for name in ["buffers", "arguments"] {
        let path = Path::new("tests/legalize/dxc").join(name);
        let mut baseline = Baseline::of(device, &build(&path.with_extension("comp"))?)?;
        assert!(baseline.has_effect());
        let input = build(&path.with_extension("spvasm"))?;
        assert!(validate(&input).is_err(), "{name} is legal already");
        for output in in_every_order(&input, Change::LegalizeHlsl).context(name)? {
            baseline.check(device, &output).context(name)?;
        }
    }
    Ok(())
}

#[test]
fn an_argument_of_the_wrong_type_is_malformed_unless_it_is_to_be_made_legal() -> Result<()> {
    let input = build(Path::new("tests/legalize/dxc/arguments.spvasm"))?;
    assert!(matches!(planish::optimize(&input, &Options::default()), Err(planish::Error::Malformed { .. })));
    Ok(())
}

#[test]
fn mismatched_types_are_mended_or_are_an_error_that_gives_the_place() -> Result<()> {
    let source = fs::read_to_string("tests/legalize/dxc/mismatches.spvasm")?;
    for output in in_every_order(&assemble(&source)?, Change::LegalizeHlsl)? {
        assert_eq!(uses(&output)?, ["picture"]);
        assert_eq!([Op::TypeImage, Op::Store, Op::LogicalAnd].map(|op| count(&output, op)), [1, 1, 0]);
    }
    let live = assemble(&source.replace("OpStore %word %one", "OpStore %word %chosen"))?;
    let offset = live.iter().position(|&word| word == 5 << 16 | u32::from(Op::LogicalAnd.0)).context("it is there")?;
    assert!(refusal(&live, Change::LegalizeHlsl).starts_with(&format!("legalize-hlsl: word {offset}: the types")));
    Ok(())
}

#[test]
fn a_preserved_interface_loses_only_the_static_that_held_a_buffer() -> Result<()> {
    let input = build(Path::new("tests/legalize/dxc/buffers.spvasm"))?;
    let mut options = Options::default();
    (options.steps, options.preserve_interface) = (vec![Step::Change(Change::LegalizeHlsl)], true);
    let output = planish::optimize(&input, &options)?.words;
    validate(&output)?;
    assert_eq!(count(&output, Op::Variable), 4);
    Ok(())
}

#[test]
fn every_path_has_one_critical_section_round_all_its_accesses() -> Result<()> {
    let output = make(&build(Path::new("tests/legalize/dxc/interlocks.spvasm"))?, Change::LegalizeHlsl)?;
    let mut order = functions(&output)?.concat();
    order.retain(|op| op.contains("Interlock") || ["BranchConditional", "Store", "Return"].contains(&op.as_str()));
    let path = ["Store", "EndInvocationInterlockEXT", "Return"];
    assert_eq!(order, [&["BeginInvocationInterlockEXT", "BranchConditional"][..], &path, &path].concat());
    Ok(())
}

/// A shader that sets the texture `chosen` with this code.
fn choosing(code: &str) -> Result<Vec<u32>> {
    let source = format!(
        "Texture2D a, b, many[8];
         float4 main(nointerpolation int n : N) : SV_Target {{
             Texture2D chosen = a;
             {code}
             return chosen.Load(int3(0, 0, 0));
         }}"
    );
    compile(&source, "frag")
}

#[test]
fn a_choice_at_run_time_is_an_error_that_names_the_variable_and_is_left_by_optimisation() -> Result<()> {
    for code in [
        "if (n > 0) chosen = b;",
        "chosen = many[0]; if (n > 0) chosen = many[1];",
        "for (int i = 0; i < n; i++) chosen = many[i];",
        "[loop] for (int i = 0; i < 3; i++) chosen = many[i];",
        "for (int i = 0; i < 100000000; i++) chosen = many[i & 7];",
    ] {
        let input = choosing(code)?;
        let message = refusal(&input, Change::LegalizeHlsl);
        assert!(message.starts_with("legalize-hlsl: `chosen` holds an image"), "{code}: {message}");
        assert_eq!(uses(&take(&input, &[Step::Optimize])?)?, ["chosen"], "{code}");
    }
    Ok(())
}

#[test]
fn a_choice_with_one_answer_is_resolved() -> Result<()> {
    for (code, expected) in [
        ("if (n > 0) chosen = a;", "a"),
        ("if (n > 0) chosen = many[n]; else chosen = many[n];", "many[?]"),
        ("for (int i = 0; i < n; i++) if (i * i == n) chosen = a;", "a"),
        ("for (int i = 0; i < 3; i++) chosen = many[i];", "many[2]"),
    ] {
        assert_eq!(uses(&make(&choosing(code)?, Change::LegalizeHlsl)?)?, [expected], "{code}");
    }
    Ok(())
}

#[test]
fn a_texture_from_the_trip_before_is_not_taken_for_this_trip_s() -> Result<()> {
    let source = "Texture2D many[8];
        float4 main(nointerpolation int n : N) : SV_Target {
            Texture2D chosen;
            float4 sum = 0;
            for (int i = 0; i < n; i++) {
                if (i % 2 == 0) chosen = many[i];
                sum += chosen.Load(int3(0, 0, 0));
            }
            return sum;
        }";
    assert!(refusal(&compile(source, "frag")?, Change::LegalizeHlsl).contains("`chosen`"));
    Ok(())
}

#[test]
fn a_long_loop_is_not_unrolled_for_its_hint_alone() -> Result<()> {
    let input = compile_glsl(
        "#version 450
        #extension GL_EXT_control_flow_attributes : require
        layout(binding = 0) buffer Data { uint words[]; };
        void main() {
            uint i = 0u;
            [[unroll]] for (; i < 40000u; i++) if (words[i] == 0u) break;
            words[0] = i;
        }",
    )?;
    let output = make(&input, Change::LegalizeHlsl)?;
    assert_eq!(count(&output, Op::LoopMerge), 1);
    Ok(())
}
