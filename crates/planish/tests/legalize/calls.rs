//! `--inline-entry-points-exhaustive`, `--merge-return` and `--wrap-opkill`.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use planish::{Change, Step};
use planish_spec::Op;
use planish_testkit::{Baseline, Device, assemble, build, compile_glsl, compile_glsl_with, count, disassemble};

use crate::{functions, in_every_order, make, refusal, take};

/// `search` is too large and has too many callers for `-O` to inline, and returns from a switch in a loop.
const SEARCH: &str = "#version 450
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer A { uint a[]; };
    layout(binding = 1) buffer B { uint b[]; };
    uint calls = 0u;
    uint search(uint key) {
        uint seen = calls++;
        for (uint i = 0u; i < 16u; i++) {
            switch (a[(key + i) & 255u] & 7u) {
            case 0u: return seen;
            case 1u: if (seen > 9u) return a[i] ^ seen; break;
            case 2u: continue;
            }
            seen += (a[i + 1u] >> 3u) * (a[i + 2u] | key) + (a[i + 3u] ^ a[i + 4u]) * (a[i + 5u] - a[i + 6u]);
        }
        return seen * 5u;
    }
    void main() {
        uint x = gl_LocalInvocationIndex;
        if (a[x] == 1u) return;
        b[x] = search(x) + search(a[x]) * search(x * 3u);
        if (a[x] > 4u) return;
        b[x + 8u] = search(7u) ^ search(b[x]);
    }";

fn returns(function: &[String]) -> usize {
    function.iter().filter(|op| op.starts_with("Return")).count()
}

#[test]
fn no_call_is_left_and_results_stay() -> Result<()> {
    let (input, device) = (compile_glsl(SEARCH)?, &mut Device::open()?);
    assert!(count(&take(&input, &[Step::Optimize])?, Op::FunctionCall) > 0);
    let mut baseline = Baseline::of(device, &input)?;
    for output in in_every_order(&input, Change::InlineExhaustively)? {
        assert_eq!((count(&output, Op::Function), count(&output, Op::FunctionCall)), (1, 0));
        baseline.check(device, &output)?;
    }
    Ok(())
}

#[test]
fn each_function_has_one_return_and_results_stay() -> Result<()> {
    let (input, device) = (compile_glsl(SEARCH)?, &mut Device::open()?);
    let mut baseline = Baseline::of(device, &input)?;
    for output in in_every_order(&input, Change::MergeReturn)? {
        assert_eq!(functions(&output)?.iter().map(|function| returns(function)).collect::<Vec<_>>(), [1, 1]);
        baseline.check(device, &output)?;
    }
    Ok(())
}

#[test]
fn hazardous_shaders_keep_their_results() -> Result<()> {
    let device = &mut Device::open()?;
    for folder in ["tests/shaders/hazards", "tests/shaders/control_flow"] {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let input = build(&path)?;
            let mut baseline = Baseline::of(device, &input)?;
            for changes in [&[Change::MergeReturn, Change::InlineExhaustively][..], &[Change::LegalizeHlsl]] {
                let steps: Vec<Step> = changes.iter().cloned().map(Step::Change).collect();
                let checked = take(&input, &steps).and_then(|output| baseline.check(device, &output));
                checked.with_context(|| format!("{} with {changes:?}", path.display()))?;
            }
        }
    }
    Ok(())
}

/// `main` calls the last of `levels` functions, each of which has `code` with the one before it for `CALLEE`.
fn chain(levels: usize, control: &str, code: &str) -> Result<Vec<u32>> {
    let mut text = format!(
        "OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %f{levels} \"main\"
         OpExecutionMode %f{levels} LocalSize 1 1 1
         %void = OpTypeVoid
         %bool = OpTypeBool
         %flag = OpSpecConstantTrue %bool
         %type = OpTypeFunction %void
         %f0 = OpFunction %void {control} %type
         %entry = OpLabel
         OpReturn
         OpFunctionEnd\n"
    );
    for level in 1..=levels {
        let code = code.replace("CALLEE", &format!("%f{}", level - 1)).replace('#', &format!("%l{level}_"));
        writeln!(
            text,
            "%f{level} = OpFunction %void None %type\n%e{level} = OpLabel\n{code}\nOpReturn\nOpFunctionEnd"
        )?;
    }
    assemble(&text)
}

const TWO_CALLS: &str = "#a = OpFunctionCall %void CALLEE\n#b = OpFunctionCall %void CALLEE";

#[test]
fn dont_inline_is_obeyed() -> Result<()> {
    let output = make(&chain(3, "DontInline", TWO_CALLS)?, Change::InlineExhaustively)?;
    assert_eq!((count(&output, Op::Function), count(&output, Op::FunctionCall)), (2, 8));
    Ok(())
}

#[test]
fn inlining_past_a_limit_is_an_error() -> Result<()> {
    let nested = "OpSelectionMerge #m None\nOpBranchConditional %flag #t #m\n#t = OpLabel
        #a = OpFunctionCall %void CALLEE\nOpBranch #m\n#m = OpLabel";
    for change in [Change::InlineExhaustively, Change::LegalizeHlsl] {
        assert!(refusal(&chain(80, "None", TWO_CALLS)?, change.clone()).ends_with("more than 4194303 instructions"));
        assert!(refusal(&chain(1024, "None", nested)?, change).ends_with("more than 1023 deep"));
    }
    let deepest = take(&chain(1023, "None", nested)?, &[Step::Change(Change::InlineExhaustively)])?;
    assert_eq!(count(&deepest, Op::SelectionMerge), 1023);
    Ok(())
}

#[test]
fn an_image_is_returned_through_a_variable_and_never_a_phi() -> Result<()> {
    let source = fs::read_to_string("tests/legalize/hlsl/choices.frag")?;
    let input = compile_glsl_with(&source, "frag", &["-D", "-Od", "-e", "main"])?;
    for change in [Change::MergeReturn, Change::InlineExhaustively] {
        let output = take(&input, &[Step::Change(change)])?;
        assert!(functions(&output)?.iter().all(|function| returns(function) == 1));
        assert_eq!(count(&output, Op::Phi), 0, "{}", disassemble(&output)?);
        assert_eq!(crate::uses(&make(&output, Change::LegalizeHlsl)?)?[2], "second+smooth");
    }
    Ok(())
}

const DISCARDING: &str = "#version 450
    #extension GL_EXT_terminate_invocation : enable
    layout(location = 0) in vec4 v;
    layout(location = 0) out vec4 colour;
    float check(float x) {
        if (x < 0.0) discard;
        for (int i = 0; i < int(v.w); i++) x = sin(x) * cos(x * v.y) + exp(x * v.z) / (x * x + v.x) - tan(x + v.w);
        if (x > 9.0) discard;
        return log(x) * v.x + sqrt(x * v.y) * v.z + floor(x * v.w) / v.y + fract(x * v.z) * ceil(x - v.x);
    }
    float advance(float x) { return check(x) + check(x * 2.0) + check(x * 3.0) + check(x * 4.0); }
    void main() {
        if (v.y < 0.0) discard;
        for (float x = v.x; x < v.z; x = advance(x)) colour += check(x) * check(-x);
    }";

#[test]
fn only_a_wrapper_kills_below_a_loop() -> Result<()> {
    for (statement, op) in [("discard", "Kill"), ("terminateInvocation", "TerminateInvocation")] {
        let input = compile_glsl_with(&DISCARDING.replace("discard", statement), "frag", &[])?;
        for output in in_every_order(&input, Change::WrapOpKill)? {
            let mut killers = functions(&output)?;
            killers.retain(|function| function.iter().any(|each| each == op));
            // The first is the entry point, which keeps its own.
            assert!(killers[0].len() > 3);
            assert_eq!(killers[1..], [["Label", op, "FunctionEnd"]]);
        }
    }
    Ok(())
}

#[test]
fn a_kill_that_no_loop_reaches_stays_where_it_is() -> Result<()> {
    let source = DISCARDING.replace("for (float x = v.x; x < v.z; x = advance(x))", "float x = advance(v.x);");
    let input = compile_glsl_with(&source, "frag", &[])?;
    let output = make(&input, Change::WrapOpKill)?;
    assert_eq!((count(&output, Op::Function), count(&output, Op::Kill)), (3, 3));
    Ok(())
}
