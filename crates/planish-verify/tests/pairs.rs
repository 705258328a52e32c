//! Pairs of modules that differ only in what is easy to overlook, and pairs that only seem to differ.

use std::path::Path;

use planish_testkit::{assemble, compile_glsl_with, disassemble};
use planish_verify::{Outcome, Settings, Verdict, verify};

const EXTENSIONS: &str = "#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_memory_scope_semantics : require
";
const COMPUTE: &str = "layout(local_size_x = 4) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) buffer F { float f[]; };
layout(binding = 3) readonly buffer C { uint c[]; };
#define i gl_GlobalInvocationID.x
";

fn compile(stage: &str, source: &str) -> Vec<u32> {
    compile_glsl_with(&format!("{EXTENSIONS}{source}"), stage, &["--target-env", "vulkan1.2"]).unwrap()
}

fn judge(before: &[u32], after: &[u32]) -> Verdict {
    let mut settings = Settings::default();
    settings.trials = 400;
    verify(before, after, &settings)
}

/// `mention` is part of the difference, or `None` if they agree.
#[track_caller]
fn assert_verdict(verdict: &Verdict, mention: Option<&str>, case: &str) {
    let is_expected = match (&verdict.outcome, mention) {
        (Outcome::Agree, None) => true,
        (Outcome::Differ(difference), Some(mention)) => difference.to_string().contains(mention),
        _ => false,
    };
    assert!(is_expected, "{case}: {verdict}");
}

/// Compares the two modules of a source in which each `{first|second}` is a choice.
#[track_caller]
fn check(stage: &str, source: &str, mention: Option<&str>) {
    let [before, after] = [0, 1].map(|side| {
        let mut text = source.to_string();
        while let Some(bar) = text.find('|') {
            let (open, close) = (text[..bar].rfind('{').unwrap(), bar + text[bar..].find('}').unwrap());
            let choice = [&text[open + 1..bar], &text[bar + 1..close]][side].to_string();
            text.replace_range(open..=close, &choice);
        }
        compile(stage, &text)
    });
    assert_verdict(&judge(&before, &after), mention, source);
}

#[track_caller]
fn check_bodies(before: &str, after: &str, mention: Option<&str>) {
    let [first, second] = [before, after].map(|body| compile("comp", &format!("{COMPUTE}void main() {{ {body} }}")));
    assert_verdict(&judge(&first, &second), mention, after);
}

#[test]
fn the_pairs_in_files_have_their_verdicts() {
    for (name, stage, mention) in [
        ("added_mask", "frag", Some("only the second module writes the output at SampleMask")),
        ("atomic_result", "comp", Some("a[1]")),
        ("feedback_offset", "vert", Some("Offset of the output at location 0, component 0 was 0 and is 16")),
        ("interpolation", "frag", Some("has lost NoPerspective")),
        ("length_check", "comp", Some("out of bounds")),
        ("non_uniform", "frag", Some("lacks NonUniform")),
        ("same_mix", "comp", None),
    ] {
        let [before, after] = ["a", "b"].map(|side| {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/pairs/{name}.{side}.{stage}"));
            compile_glsl_with(&std::fs::read_to_string(path).unwrap(), stage, &["--target-env", "vulkan1.2"]).unwrap()
        });
        assert_verdict(&verify(&before, &after, &Settings::default()), mention, name);
    }
}

#[test]
fn the_inputs_and_outputs_keep_their_decorations() {
    let fragment = |declarations: &str, mention| {
        check("frag", &format!("layout(location = 0) out vec4 o; {declarations} void main() {{ o = v; }}"), mention);
    };
    fragment("layout(location = 0) {centroid|} in vec4 v;", Some("lost Centroid"));
    fragment("layout(location = 0) {|sample} in vec4 v;", Some("gained Sample"));
    fragment("layout(location = {0|1}) in vec4 v;", Some("only the second module has the input at location 1"));
    fragment("layout(location = 0) in vec4 v; {layout(location = 1) flat in int unused;|}", None);
    fragment("layout(location = 0) in vec4 v; {layout(early_fragment_tests) in;|}", Some("EarlyFragmentTests"));
    let vertex = |declarations: &str, mention| {
        let body = "void main() { o = v; gl_Position = v; }";
        check("vert", &format!("layout(location = 0) in vec4 v; {declarations} {body}"), mention);
    };
    vertex("layout(location = 0) out vec4 o; {invariant gl_Position;|}", Some("Position[0] has lost Invariant"));
    let body = "void main() { gl_Position = vec4(1); {|gl_ClipDistance[0] = -1.0;} }";
    check(
        "vert",
        &format!("out float gl_ClipDistance[1]; {body}"),
        Some("second module writes the output at ClipDistance"),
    );
    vertex("layout(location = 0) {|invariant} out vec4 o;", None);
    vertex("layout(location = 0, xfb_offset = 0, xfb_stride = {16|32}) out vec4 o;", Some("XfbStride"));
    vertex("layout(location = 0, xfb_offset = 0, xfb_buffer = {0|1}) out vec4 o;", Some("XfbBuffer"));
}

#[test]
fn buffers_keep_their_layouts_and_qualifiers() {
    for (declaration, mention) in [
        ("{coherent|} buffer B { uint x; }", Some("lost Coherent")),
        ("buffer B { uint y; {volatile|coherent} uint x; }", Some("lost Volatile")),
        ("{|restrict} buffer B { uint x; }", Some("gained Restrict")),
        ("{restrict|coherent} buffer B { uint x; }", None),
        ("buffer B { uint x; layout(offset = {4|8}) uint unused; }", Some("layout of B")),
        ("layout({std430|std140}) buffer B { uint x; uint unused[]; }", Some("layout of B")),
        ("buffer B { uint x; {uint unused;|} }", None),
    ] {
        check("comp", &format!("layout(binding = 0) {declaration}; void main() {{ x += 1; }}"), mention);
    }
    let source = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) QUALIFIER buffer Far { uint y; uint x; };
        layout(push_constant) uniform Push { Far far; }; void main() { far.x += 1; }";
    check("comp", &source.replace("QUALIFIER", "{coherent|}"), Some("behind a pointer has lost Coherent"));
    check("comp", &source.replace("QUALIFIER", "{|coherent}"), None);
    let source = "#pragma use_vulkan_memory_model
        layout(binding = 0) {QUALIFIER|} buffer B { uint x; }; void main() { x = 1; }";
    check("comp", &source.replace("QUALIFIER", "devicecoherent"), Some("has lost MakePointerAvailable"));
    check("comp", &source.replace("QUALIFIER", "volatile"), Some("has lost Volatile"));
}

#[test]
fn non_uniform_may_go_only_where_the_index_is_uniform() {
    let source = "layout(local_size_x = 4) in; layout(binding = 0) buffer B { uint x[4]; } all[4];
        void main() { uint i = gl_LocalInvocationIndex; all[INDEX].x[i] = 1; }";
    check("comp", &source.replace("INDEX", "{nonuniformEXT(i)|i}"), Some("lacks NonUniform"));
    check("comp", &source.replace("INDEX", "{nonuniformEXT(i / 4)|0}"), None);
    check("comp", &source.replace("INDEX", "{nonuniformEXT|}(gl_WorkGroupID.x)"), None);
}

#[test]
fn no_contraction_may_go_only_with_dead_code() {
    let precise = "precise float x = f[i] * f[i + 64] + 1.0;";
    let loose = precise.replace("precise", "");
    check_bodies(&format!("{precise} f[i] = x;"), &format!("{loose} f[i] = x;"), Some("lost NoContraction"));
    check_bodies(&format!("{precise} f[i] = sin(x);"), &format!("{loose} f[i] = sin(x);"), Some("lost NoContraction"));
    check_bodies("precise float x = a[i] * 0.5; f[i] *= 3.0;", "f[i] *= 3.0;", None);
}

#[test]
fn buffers_are_short_at_times_and_bound_twice() {
    check_bodies("b[i] = min(a.length(), 100);", "b[i] = 100;", Some("is 100"));
    check_bodies("a[i] = 1; b[i] = 2; f[i] = a[i];", "a[i] = 1; b[i] = 2; f[i] = 1;", Some("also bound as"));
    // A read-only buffer may be an output too if it is read first, and is otherwise taken not to change.
    check_bodies("uint x = c[i]; a[i] = 1; f[i] = x;", "a[i] = 1; f[i] = c[i];", Some("also bound as"));
    check_bodies("a[i] = 1; f[i] = c[i];", "uint x = c[i]; a[i] = 1; f[i] = x;", None);
    let restricted = "layout(binding = 0) restrict buffer A { uint a; }; layout(binding = 1) buffer B { uint b, c; };";
    check("comp", &format!("{restricted} void main() {{ a = 1; b = 2; c = {{a|1}}; }}"), None);
}

#[test]
fn poison_spreads_through_and_but_not_through_a_select() {
    let guarded = "uint k = a[i], m = c[i]; if (k < 32) { if (m >> k != 0) b[i] = 1; }";
    let start = "uint k = a[i], m = c[i]; bool p = k < 32, q = m >> k != 0;";
    check_bodies(guarded, &format!("{start} if (p && q) b[i] = 1;"), Some("a branch depends on it"));
    check_bodies(guarded, &format!("{start} if (mix(false, q, p)) b[i] = 1;"), None);
    check_bodies("b[i] = 0;", "uint never; b[i] = never & 0;", None);
}

#[test]
fn an_access_chain_out_of_range_differs_even_if_it_is_not_used() {
    let before = compile(
        "comp",
        "layout(binding = 0) buffer B { uint k, x[4]; }; void main() { uint n = k; if (n < 4) x[n] = 1; }",
    );
    let text = disassemble(&before).unwrap();
    let mut lines: Vec<&str> = text.lines().collect();
    let chain = lines.iter().rposition(|line| line.contains("OpAccessChain")).unwrap();
    let merge = lines.iter().position(|line| line.contains("OpSelectionMerge")).unwrap();
    // The chain and the load of its index move above the branch.
    lines[merge..=chain].rotate_right(2);
    assert_verdict(&judge(&before, &assemble(&lines.join("\n")).unwrap()), Some("access chain"), &text);
}

#[test]
fn atomics_in_another_order_are_not_a_difference() {
    let [even, odd] = ["b[i] = atomicAdd(a[0], 1);", "b[i] = atomicAdd(a[0], 2);"];
    let [before, after] = [format!("if (i % 2 == 0) {even} else {odd}"), format!("if (i % 2 != 0) {odd} else {even}")]
        .map(|body| compile("comp", &format!("{COMPUTE}void main() {{ {body} }}")));
    let verdict = judge(&before, &after);
    assert!(matches!(verdict.outcome, Outcome::CannotJudge(_)), "{verdict}");
}

#[test]
fn an_operation_may_be_as_coarse_as_the_formula_that_it_inherits_from() {
    for (operation, formula) in [
        ("fma(x, y, z)", "x * y + z"),
        ("mix(x, y, z)", "x * (1 - z) + y * z"),
        ("mod(x, y)", "x - y * floor(x * (1 / y))"),
        ("pow(x + 0.01, y)", "exp2(y * log2(x + 0.01))"),
        ("exp(x)", "exp2(x * 1.442695041)"),
        ("tan(x)", "sin(x) / cos(x)"),
        ("sinh(x)", "(exp(x) - exp(-x)) * 0.5"),
        ("tanh(x / 8)", "(exp(x / 4) - 1) / (exp(x / 4) + 1)"),
        ("asinh(x)", "log(x + sqrt(x * x + 1))"),
        ("acosh(x)", "log(x + sqrt(x * x - 1))"),
        ("atanh(x)", "0.5 * log((1 + x) / (1 - x))"),
        ("acos(x)", "atan(sqrt(1 - x * x), x)"),
        ("smoothstep(x, y, z)", "t * t * (3 - 2 * t)"),
        ("(x + y) + z", "x + (y + z)"),
        ("x * y - x * z", "x * (y - z)"),
    ] {
        let start = "float x = f[i], y = f[i + 64], z = f[i + 128], t = clamp((z - x) / (y - x), 0, 1);";
        let body = |value: &str| format!("{start} f[i] = {value};");
        check_bodies(&body(operation), &body(formula), None);
        check_bodies(&body(operation), &body(&format!("({formula}) * 1.02")), Some("f["));
    }
}

#[test]
fn an_output_that_is_given_an_undefined_value_counts_as_written() {
    check("vert", "void main() { float u; gl_Position = vec4(1); gl_PointSize = {u|0}; }", None);
}

#[test]
fn another_order_of_atomics_excuses_no_other_mismatch() {
    let [even, odd] = ["atomicAdd(a[0], 1);", "atomicAdd(a[0], 2);"];
    let [before, after] = [
        format!("if (i % 2 == 0) {even} else {odd} b[i] = 1;"),
        format!("if (i % 2 != 0) {odd} else {even} b[i] = a[1] % 2 == 0 ? 1 : 7;"),
    ]
    .map(|body| compile("comp", &format!("{COMPUTE}void main() {{ {body} }}")));
    let verdict = judge(&before, &after);
    assert!(matches!(verdict.outcome, Outcome::CannotJudge(_)), "{verdict}");
}

#[test]
fn non_uniform_is_missed_in_no_stage_and_behind_no_rounding() {
    let buffers =
        "layout(binding = 0) buffer B { float x[16]; } all[4]; layout(binding = 1) uniform U { float v[4]; };";
    let body = "uint i = gl_LocalInvocationIndex; all[{nonuniformEXT|}(i % 2)].x[i] = v[i] {/ 3.0|* (1.0 / 3.0)};";
    let source = format!("layout(local_size_x = 4) in; {buffers} void main() {{ {body} }}");
    check("comp", &source, Some("lacks NonUniform"));
    let body = "gl_TessLevelInner[0] = all[{nonuniformEXT|}(gl_PrimitiveID & 3)].x[0];";
    check("tesc", &format!("layout(vertices = 1) out; {buffers} void main() {{ {body} }}"), Some("lacks NonUniform"));
    let source = "#extension GL_EXT_ray_tracing : require
        layout(binding = 0) uniform accelerationStructureEXT scenes[2]; layout(location = 0) rayPayloadEXT float p;
        void main() {
            p = 0;
            traceRayEXT(scenes[{nonuniformEXT|}(gl_LaunchIDEXT.x % 2)], 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);
        }";
    check("rgen", source, Some("lacks NonUniform"));
}

#[test]
fn volatile_accesses_stay_and_read_only_buffers_are_not_written() {
    let volatile = "layout(binding = 0) volatile buffer B { uint x, y; };";
    check("comp", &format!("{volatile} void main() {{ {{x = 1;|}} x = 2; }}"), Some("Volatile accesses"));
    check("comp", &format!("{volatile} void main() {{ y = {{x + x|x * 2}}; }}"), Some("Volatile accesses"));

    let before = compile("comp", "layout(binding = 0) buffer B { uint x; }; void main() { x = 1; }");
    let text = disassemble(&before).unwrap();
    let lie = text.replace("OpDecorate %B Block", "OpDecorate %B Block\nOpMemberDecorate %B 0 NonWritable");
    assert_verdict(&judge(&before, &assemble(&lie).unwrap()), Some("contradicts NonWritable"), &lie);
}

#[test]
fn a_fragment_keeps_its_rate_its_points_and_its_critical_section() {
    let fragment = |declarations: &str, body: &str, mention| {
        let ports = "layout(location = 0) in float v; layout(location = 0) out float o;";
        check("frag", &format!("{declarations}\n{ports} void main() {{ {body} }}"), mention);
    };
    fragment("", "{int s = gl_SampleID;|} o = v;", Some("only the first module runs for each sample"));
    fragment("layout(location = 1) {|sample} flat in int n;", "o = n;", Some("second module runs for each sample"));
    fragment("", "o = {interpolateAtCentroid|}(v);", Some("location 0"));
    fragment("", "o = interpolateAtSample(v, {0|1});", Some("location 0"));
    fragment("", "o = {interpolateAtOffset(v, vec2(0))|v};", None);
    fragment("", "o = {interpolateAtOffset(v, vec2(0.25, 0))|v + 0.25 * dFdxFine(v)};", None);
    fragment("", "o = {dFdx|dFdxCoarse}(v);", None);
    fragment("", "o = {dFdxFine|dFdxCoarse}(v);", Some("location 0"));
    let locked = "#extension GL_ARB_fragment_shader_interlock : require
        layout(pixel_interlock_ordered) in; layout(binding = 0) coherent buffer B { uint x[256]; };
        #define at int(gl_FragCoord.x + 16 * gl_FragCoord.y)";
    let body = "beginInvocationInterlockARB(); {x[at]++;|} endInvocationInterlockARB(); {|x[at]++;}";
    fragment(locked, body, Some("has left the critical section"));
}

#[test]
fn what_else_a_device_may_choose_or_a_draw_may_bring() {
    check_bodies("f[i] = round(f[i]);", "f[i] = floor(f[i] + 0.5);", None);
    check_bodies("f[i] = roundEven(f[i]);", "f[i] = floor(f[i] + 0.5);", Some("f["));
    let as_bits = "float t = f[i] * f[i + 16] + f[i + 32]; b[i] = floatBitsToUint(t);";
    check_bodies(&format!("precise {as_bits}"), as_bits, Some("lost NoContraction"));
    check("vert", "void main() { gl_Position = vec4(gl_VertexIndex {|& 63}); }", Some("Position"));
    let source = "layout(binding = 0) buffer B { uint n; uint x[]; }; void main() { n = {x.length() > 0 ? 1 : 0|1}; }";
    check("comp", source, Some("n at byte 0"));
    let source = "#extension GL_EXT_ray_tracing : require
        layout(binding = 0) buffer B { uint n; }; void main() { n = gl_LaunchSizeEXT.{x|y}; }";
    check("rgen", source, Some("n at byte 0"));
}

#[test]
fn a_fault_at_the_edge_of_an_image_excuses_no_stray_store() {
    let source = "layout(local_size_x = 4) in; layout(binding = 0, r32f) uniform image2D picture; void main() {
        float near[2]; int x = int(gl_LocalInvocationIndex);
        for (int k = 0; k < 2; k++) near[k {|- 1}] = imageLoad(picture, ivec2(x - k, 0)).x;
        imageStore(picture, ivec2(x, 1), vec4(near[0] + near[1]));
    }";
    check("comp", source, Some("only the second module fails"));
}

#[test]
fn rays_come_from_inside_a_large_launch_and_may_miss() {
    let ray = |body: &str| {
        let head = "#extension GL_EXT_ray_tracing : require
            layout(binding = 0) uniform accelerationStructureEXT scene; layout(location = 0) rayPayloadEXT float p;
            layout(binding = 1, r32f) uniform image2D picture; layout(binding = 2) uniform U { vec3 origin; };";
        let trace = "p = 0; traceRayEXT(scene, 0, 255, 0, 0, 0, origin, 0, vec3(gl_LaunchIDEXT), 9, 0);";
        let store = format!("imageStore(picture, ivec2(gl_LaunchIDEXT), vec4({body} ? {{1|2}} : 0));");
        check("rgen", &format!("{head} void main() {{ {trace} {store} }}"), Some("texel"));
    };
    ray("gl_LaunchIDEXT.x > 16");
    ray("p < 0");
    ray("p == 1");
}

#[test]
fn the_same_memory_may_be_declared_in_another_way() {
    let [structs, words] = [
        "struct S { float x; }; layout(std140, binding = 0) buffer B { S s[]; }; void main() { s[2].x = 1; }",
        "layout(binding = 0) buffer B { uint w[]; }; void main() { w[8] = floatBitsToUint(1.0); }",
    ];
    assert_verdict(&judge(&compile("comp", structs), &compile("comp", words)), None, words);

    let source = "layout(binding = 0) uniform sampler2D t; layout(location = 0) out vec4 o;
        void main() { o = texelFetch(t, ivec2(1), 0); }";
    let plain = compile("frag", source);
    let with_format = assemble(&disassemble(&plain).unwrap().replace("Unknown", "Rgba32f")).unwrap();
    assert_verdict(&judge(&with_format, &plain), None, source);
    assert_verdict(&judge(&plain, &with_format), Some("another kind of descriptor"), source);
}

#[test]
fn an_invalid_module_agrees_with_itself() {
    let source =
        "layout(location = 0) in float v; layout(location = 1) in int n; void main() { gl_Position = vec4(v + n); }";
    let text = disassemble(&compile("vert", source)).unwrap().replace("Location 1", "Location 0");
    let words = assemble(&text).unwrap();
    assert_verdict(&judge(&words, &words), None, &text);

    let text = disassemble(&compile("vert", source)).unwrap();
    let entry_point = text.lines().find(|line| line.contains("OpEntryPoint")).unwrap();
    let twice = text.replace(entry_point, &format!("{}\n{entry_point}", entry_point.replace(" %v", "")));
    let words = assemble(&twice).unwrap();
    assert_verdict(&judge(&words, &words), None, &twice);
}

#[test]
fn outputs_past_the_limit_are_refused() {
    let words = compile("vert", "layout(location = 0) out float o[3]; void main() { o[0] = 1; }");
    let words =
        assemble(&disassemble(&words).unwrap().replace("OpConstant %uint 3", "OpConstant %uint 50000")).unwrap();
    let verdict = judge(&words, &words).to_string();
    assert!(verdict.contains("past the limit of 20000 scalars"), "{verdict}");
}
