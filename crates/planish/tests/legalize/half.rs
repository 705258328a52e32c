//! `--convert-relaxed-to-half`.

use anyhow::Result;
use planish::Change;
use planish_testkit::{Baseline, Device, compile_glsl, compile_glsl_with, disassemble};

use crate::{in_every_order, make};

/// The result type of each instruction with one of these opcodes, as `Opcode type`, sorted.
fn types_of(words: &[u32], opcodes: &[&str]) -> Result<Vec<String>> {
    let describe = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, "=", "OpExtInst", ty, _, op, ..] | [_, "=", op, ty, ..] => {
            let op = op.trim_start_matches("Op");
            opcodes.contains(&op).then(|| format!("{op} {}", &ty[1..]))
        }
        _ => None,
    };
    let mut found: Vec<String> = disassemble(words)?.lines().filter_map(describe).collect();
    found.sort();
    Ok(found)
}

#[test]
fn relaxed_arithmetic_is_half_and_nothing_else_is() -> Result<()> {
    let source = "#version 310 es
        precision mediump float;
        precision mediump int;
        layout(binding = 0) uniform Block { mat3 turn; highp float exact; int taps; };
        layout(binding = 1) uniform mediump sampler2DShadow shadow;
        layout(location = 0) in vec3 v;
        layout(location = 0) out vec4 colour;
        void main() {
            vec3 n = normalize(turn * v);
            float lit = textureLod(shadow, n, n.x - 0.25);
            for (int i = 0; i < taps; i++) lit = sin(lit);
            colour = vec4(dFdx(n), lit);
            gl_FragDepth = exact / lit;
        }";
    let input = compile_glsl_with(source, "frag", &[])?;
    for output in in_every_order(&input, Change::RelaxedToHalf)? {
        let opcodes = ["DPdx", "FDiv", "FSub", "ImageSampleDrefExplicitLod", "MatrixTimesVector", "Normalize", "Sin"];
        let types = ["v3float", "float", "half", "float", "v3half", "v3half", "half"];
        let expected: Vec<String> = opcodes.iter().zip(types).map(|(op, ty)| format!("{op} {ty}")).collect();
        assert_eq!(types_of(&output, &opcodes)?, expected);
        assert!(!disassemble(&output)?.contains("RelaxedPrecision"));
    }
    Ok(())
}

#[test]
fn results_stay_where_half_precision_is_exact() -> Result<()> {
    let input = compile_glsl(
        "#version 310 es
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1) buffer B { highp float b[]; };
        mediump float small(uint at) { mediump uint bits = a[at] & 3u; return float(bits); }
        void main() {
            uint x = gl_LocalInvocationIndex;
            mediump vec2 v = vec2(small(x), 1.0);
            mediump mat2 m = mat2(small(x + 8u), 1.0, 0.5, small(x + 16u));
            mediump float sum = 0.0;
            for (uint i = 0u; i < (a[x] >> 30u); i++) {
                switch (a[i] & 3u) {
                case 0u: sum += 2.0;
                case 1u: sum = max(sum, dot(m * v, v)); break;
                default: v = v.yx;
                }
            }
            highp float large = 100000.0 + float(x);
            b[x] = sum > v.x ? large + sum : v.y;
        }",
    )?;
    let device = &mut Device::open()?;
    let mut baseline = Baseline::of(device, &input)?;
    for output in in_every_order(&input, Change::RelaxedToHalf)? {
        assert_eq!(types_of(&output, &["Dot"])?, ["Dot half"]);
        baseline.check(device, &output)?;
    }
    Ok(())
}

#[test]
fn a_module_with_nothing_to_convert_needs_no_new_capability() -> Result<()> {
    let source = "#version 310 es
        layout(local_size_x = 1) in;
        layout(binding = 0) buffer A { mediump int count; highp float value; };
        void main() { count += 1; value *= value; }";
    let text = disassemble(&make(&compile_glsl(source)?, Change::RelaxedToHalf)?)?;
    assert!(!text.contains("Float16") && !text.contains("RelaxedPrecision"), "{text}");
    Ok(())
}
