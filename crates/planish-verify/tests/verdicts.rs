//! Pairs of shaders that are the same, that differ, and that cannot be judged.

use planish_testkit::compile_glsl_with;
use planish_verify::{Outcome, Settings, Verdict, verify};

const COMPUTE: &str = "#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(constant_id = 3) const uint K = 2;
layout(buffer_reference) buffer Far { uint words[8]; };
layout(push_constant) uniform Push { uint mode; float scale; Far far; };
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint count; uint b[]; };
layout(binding = 2) buffer Reals { float f[]; };
layout(binding = 3, r32ui) uniform uimage2D picture;
shared uint tile[8];
#define i gl_GlobalInvocationID.x
#define l gl_LocalInvocationIndex
";

const FRAGMENT: &str = "#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler first;
layout(binding = 2) uniform sampler second;
";

fn compile(preamble: &str, body: &str) -> Vec<u32> {
    let stage = if preamble == FRAGMENT { "frag" } else { "comp" };
    compile_glsl_with(&format!("{preamble}void main() {{ {body} }}"), stage, &["--target-env", "vulkan1.2"]).unwrap()
}

fn quick() -> Settings {
    let mut settings = Settings::default();
    settings.trials = 150;
    settings
}

fn judge(preamble: &str, before: &str, after: &str) -> Verdict {
    verify(&compile(preamble, before), &compile(preamble, after), &quick())
}

#[test]
fn everything_observable_is_compared() {
    for (preamble, before, after, mention) in [
        (COMPUTE, "b[i] = a[i] + 1;", "b[i] = a[i] | 1;", "of Out (binding 0.1)"),
        (COMPUTE, "b[i] = 1;", "b[i] = 1; b[i + 64] = 9;", "b[64] at byte 260"),
        (COMPUTE, "f[i] *= scale;", "f[i] *= scale * 1.001;", "f[0]"),
        (COMPUTE, "far.words[l] = 1;", "far.words[l] = 2;", "behind a pointer"),
        (
            COMPUTE,
            "imageStore(picture, ivec2(i, 1), uvec4(i));",
            "imageStore(picture, ivec2(1, i), uvec4(i));",
            "texel",
        ),
        (COMPUTE, r#"debugPrintfEXT("%u", i);"#, r#"debugPrintfEXT("%u", i / 2);"#, "printed"),
        (COMPUTE, r#"b[i] = 1; debugPrintfEXT("here");"#, "b[i] = 1;", "printed"),
        (
            COMPUTE,
            r#"debugPrintfEXT("x"); debugPrintfEXT("y");"#,
            r#"debugPrintfEXT("y"); debugPrintfEXT("x");"#,
            r#"effect 0 was the printed line "x" and is the printed line "y""#,
        ),
        (COMPUTE, "b[i] = a[i] * K;", "b[i] = a[i] * 2;", "constant 3 ="),
        (COMPUTE, "b[i] = subgroupAdd(1u);", "b[i] = 8;", "subgroups of 4"),
        (COMPUTE, "b[i] = mode == 0x1234abcd ? 1 : 2;", "b[i] = 2;", "was 1 and is 2"),
        (
            COMPUTE,
            "tile[l] = a[i]; barrier(); b[i] = tile[7 - l];",
            "tile[l] = a[i]; b[i] = tile[7 - l];",
            "is undefined",
        ),
        (COMPUTE, "b[i] = mode < 9 ? a[mode] : 0;", "uint x = a[mode]; b[i] = mode < 9 ? x : 0;", "out of bounds"),
        (COMPUTE, "b[i] = 1;", "b[i] = 1; while (b[i] == 1) {}", "step limit"),
        (FRAGMENT, "colour = vec4(uv, 0, 1);", "colour = vec4(uv.yx, 0, 1);", "location 0, component 0"),
        (FRAGMENT, "colour = vec4(1); if (uv.x > 0.7) discard;", "colour = vec4(1);", "is discarded"),
        (
            FRAGMENT,
            "colour = texture(sampler2D(picture, first), 3 * uv) + texture(sampler2D(picture, second), uv);",
            "colour = texture(sampler2D(picture, second), 3 * uv) + texture(sampler2D(picture, first), uv);",
            "location 0",
        ),
        (
            FRAGMENT,
            "float d = dFdx(uv.y); colour = vec4(0); if (gl_FragCoord.x < 1) colour.x = d;",
            "colour = vec4(0); if (gl_FragCoord.x < 1) colour.x = dFdx(uv.y);",
            "is undefined",
        ),
    ] {
        let verdict = judge(preamble, before, after);
        assert!(
            matches!(verdict.outcome, Outcome::Differ(_)) && verdict.to_string().contains(mention),
            "{after}: {verdict}"
        );
    }
}

#[test]
fn what_a_device_or_the_first_module_leaves_open_is_no_difference() {
    for (before, after) in [
        ("f[i] = f[i] / 3;", "f[i] = f[i] * (1.0 / 3);"),
        ("f[i] = f[i] * scale + 0.1;", "f[i] = fma(f[i], scale, 0.1);"),
        ("uint x; if (a[i] > 2) x = 5; b[i] = x;", "b[i] = 5;"),
        ("f[i] = 0 * (1 / f[i]);", "f[i] = 0;"),
        ("f[i] = 0.0;", "f[i] = -0.0;"),
        ("f[i * mode] = 0.0;", "f[i * mode] = l == 0 ? 0.0 : -0.0;"),
        ("b[i] = i - i / mode * mode;", "b[i] = i % mode;"),
        ("atomicAdd(count, l);", "atomicAdd(count, 7 - l);"),
    ] {
        let verdict = judge(COMPUTE, before, after);
        assert!(matches!(verdict.outcome, Outcome::Agree), "{after}: {verdict}");
    }
}

#[test]
fn precise_arithmetic_must_be_exact() {
    let verdict = judge(COMPUTE, "precise float x = (f[i] + scale) + 0.1; f[i] = x;", "f[i] = f[i] + (scale + 0.1);");
    assert!(matches!(verdict.outcome, Outcome::Differ(_)), "{verdict}");
}

#[test]
fn it_never_agrees_when_nothing_ran() {
    for (body, mention) in [
        ("while (true) b[i] = 1;", "step limit"),
        ("uint x; if (x == 1) b[i] = 1;", "undefined value"),
        ("uint x; b[i] = x;", "defined value"),
        ("if (mode * mode == 2) b[i] = 1;", "defined value"),
    ] {
        let verdict = judge(COMPUTE, body, body);
        assert!(matches!(&verdict.outcome, Outcome::CannotJudge(why) if why.contains(mention)), "{body}: {verdict}");
    }
    let kernel = planish_testkit::assemble(
        r#"OpCapability Kernel
        OpMemoryModel Logical OpenCL
        OpEntryPoint Kernel %main "main"
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %main = OpFunction %void None %type
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#,
    )
    .unwrap();
    assert_eq!(
        verify(&kernel, &kernel, &quick()).to_string(),
        "cannot judge: the interpreter does not support Kernel shaders"
    );
}

#[test]
fn coverage_counts_what_ran_and_the_search_extends_it() {
    let coverage = |body| {
        let words = compile(COMPUTE, body);
        verify(&words, &words, &Settings::default()).coverage[0].instructions()
    };
    let (ran, all) =
        coverage("b[i] = 0; if (mode == 1000003) { if (a[5] == 77777) { switch (a[6]) { case 900: b[i] = 1; } } }");
    assert_eq!(ran, all);
    let (ran, all) = coverage("b[i] = 0; if (mode * mode == 2) b[i] = 1;");
    assert!(0 < ran && ran < all);
}

#[test]
fn defaults_that_are_only_placeholders_are_replaced() {
    // glslang refuses a length whose default is 0, so that is put in afterwards.
    let preamble = format!("{COMPUTE}layout(constant_id = 4) const uint N = 7777;");
    let words = compile(&preamble, "uint own[N]; own[0] = a[i]; b[i] = own[0];");
    let words: Vec<u32> = words.into_iter().map(|word| if word == 7777 { 0 } else { word }).collect();
    assert!(matches!(verify(&words, &words, &quick()).outcome, Outcome::Agree));
    let preamble = COMPUTE.replace("local_size_x = 8", "local_size_x_id = 0");
    assert!(matches!(judge(&preamble, "b[i] = 1;", "b[i] = l < 200 ? 1 : 2;").outcome, Outcome::Differ(_)));
}

#[test]
fn pinned_constants_are_not_varied() {
    let (before, after, mut settings) = (compile(COMPUTE, "b[i] = K;"), compile(COMPUTE, "b[i] = 7;"), quick());
    settings.constants = vec![(3, 7)];
    assert!(matches!(verify(&before, &after, &settings).outcome, Outcome::Agree));
}

#[test]
fn a_change_to_the_interface_is_a_difference() {
    let before = compile(COMPUTE, "b[i] = 1;");
    for changed in [COMPUTE.replace("size_x = 8", "size_x = 4"), COMPUTE.replace("binding = 1", "binding = 5")] {
        assert!(matches!(verify(&before, &compile(&changed, "b[i] = 1;"), &quick()).outcome, Outcome::Differ(_)));
    }
}

#[test]
fn a_private_variable_that_is_made_local_is_caught() {
    // What spirv-opt 2026.4 does under -O.
    let [before, after] = ["uint kept = 41; uint running(uint x) {", "uint running(uint x) { uint kept = 41;"]
        .map(|start| compile(&format!("{COMPUTE}{start} return kept += x; }}"), "running(a[i]); b[i] = running(1);"));
    let Outcome::Differ(difference) = verify(&before, &after, &quick()).outcome else { panic!("it was missed") };
    assert!(difference.recurs(&before, &after) && !difference.recurs(&before, &before));
}

#[test]
fn a_remainder_may_be_as_coarse_as_its_formula_and_no_coarser() {
    let before = "f[i] = mod(f[i] * 1000.0, 0.3);";
    let formula = "float x = f[i] * 1000.0; f[i] = x - 0.3 * floor(x / 0.3);";
    assert!(matches!(judge(COMPUTE, before, formula).outcome, Outcome::Agree));
    assert!(matches!(judge(COMPUTE, before, "f[i] = mod(f[i] * 1000.0, 0.4);").outcome, Outcome::Differ(_)));
}

#[test]
fn defined_only_spares_only_the_inputs_on_which_the_first_module_has_a_fault() {
    let differs = |before: &str, after: &str, defined_only: bool| {
        let mut settings = quick();
        settings.defined_only = defined_only;
        matches!(verify(&compile(COMPUTE, before), &compile(COMPUTE, after), &settings).outcome, Outcome::Differ(_))
    };
    let [one, two] = [1, 2].map(|value| format!("b[i] = {value}; b[i + 64] = a[i + 1000000];"));
    assert!(differs(&one, &two, false));
    assert!(!differs(&one, &two, true));
    assert!(differs("b[i] = 1;", "b[i] = 2;", true));
}
