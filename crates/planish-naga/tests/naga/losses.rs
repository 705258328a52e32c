//! Each language says what the source did, or refuses by name.

use planish::Options;
use planish::shader::{Shader, Text};

use crate::spirv::of_glsl;
use crate::{DATA, assert_mentions, kernel, optimized, parse, refusal, run, spirv_of, write};

const GLSL: Text = Text::Glsl { entry_point: None };
const ALL: [Text; 4] = [Text::Wgsl, Text::Msl, Text::Hlsl, GLSL];

#[track_caller]
fn text(shader: Shader, language: Text) -> String {
    write(shader, language, &Options::default())
}

#[track_caller]
fn assert_refused(shader: &Shader, languages: &[Text], feature: &str) {
    for &language in languages {
        assert_mentions(&refusal(shader.clone(), language), &[feature]);
    }
}

#[test]
fn a_first_member_keeps_its_offset() {
    let shader =
        of_glsl("comp", "layout(binding = 0) buffer B { layout(offset = 8) uint r; }; void main() { r = 7u; }");
    for language in [Text::Wgsl, Text::MinifiedWgsl] {
        assert_eq!(run(&spirv_of(&text(shader.clone(), language)), &[], &[0; 3]), [0, 0, 7]);
    }
    assert_refused(&shader, &[GLSL], "`r` at offset 8");
}

#[test]
fn a_layout_that_the_language_would_change_is_refused() {
    let strided = of_glsl("comp", "layout(binding = 0, std140) buffer B { float s[4]; }; void main() { s[0] = s[1]; }");
    assert_refused(&strided, &[Text::Wgsl, Text::Msl, GLSL], "a stride of 16");
    let member = |attribute: &str| {
        parse(&format!(
            "struct S {{ a: u32, {attribute} b: u32 }} @group(0) @binding(0) var<storage, read_write> s: S;
            @compute @workgroup_size(1) fn main() {{ s.b = s.a; }}"
        ))
    };
    assert_refused(&member("@align(16)"), &[GLSL], "`b` at offset 16");
    assert_mentions(&text(member(""), GLSL), &["std430"]);
    let matrix = parse(&kernel("data[0] = u32(m[1].x);", "@group(0) @binding(1) var<uniform> m: mat2x2f;"));
    assert_refused(&matrix, &[GLSL], "a matrix of 2 rows");
}

#[test]
fn qualifiers_that_would_vanish_are_refused() {
    let buffer = "layout(binding = 0) buffer B { float a, b; };";
    let precise = of_glsl("comp", &format!("{buffer} void main() {{ precise float t = (a + b) - a; b = t; }}"));
    assert_refused(&precise, &ALL, "`precise`");
    let image =
        "layout(binding = 0, r32ui) coherent uniform uimage2D i; void main() { imageStore(i, ivec2(0), uvec4(1)); }";
    assert_refused(&of_glsl("comp", image), &ALL, "a coherent or volatile image (`i`)");
    let spin = "layout(binding = 0) volatile buffer B { uint flag; }; void main() { while (flag == 0u) {} }";
    assert_refused(&of_glsl("comp", spin), &[Text::Msl, Text::Hlsl], "a volatile buffer");
    let modelled =
        format!("#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n{spin}");
    assert_refused(&of_glsl("comp", &modelled), &ALL, "the Vulkan memory model");
}

#[test]
fn a_fragment_shader_keeps_its_depth_and_its_rate() {
    let fragment = |code: &str| text(of_glsl("frag", &format!("layout(location = 0) out vec4 o; {code}")), Text::Wgsl);
    let depth = "layout(depth_any) out float gl_FragDepth;";
    assert!(!fragment(&format!("{depth} void main() {{ o = vec4(1); }}")).contains("frag_depth"));
    assert_mentions(&fragment("void main() { o = vec4(1); gl_FragDepth = 1.0; }"), &["frag_depth"]);
    assert_mentions(&fragment("void main() { int unused = gl_SampleID; o = vec4(1); }"), &["sample_index"]);
}

#[test]
fn a_level_of_a_depth_image_is_not_rounded() {
    let source = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        layout(binding = 2) uniform samplerShadow c; layout(location = 0) in vec3 uv; layout(location = 0) out float o;
        void main() { o = textureLod(sampler2D(t, s), uv.xy, uv.z).x + texture(sampler2DShadow(t, c), uv); }";
    assert_refused(&of_glsl("frag", source), &ALL, "may not be a whole number");
    text(of_glsl("frag", &source.replace("uv.z", "2.0")), Text::Wgsl);
}

#[test]
fn metal_gets_the_point_size_and_no_slot_or_fence_that_it_lacks() {
    let point = of_glsl("vert", "layout(location = 0) in vec4 p; void main() { gl_Position = p; gl_PointSize = p.w; }");
    assert_mentions(&text(point, Text::Msl), &["[[point_size]]"]);
    let high = parse(&kernel("data[0] = far;", "@group(0) @binding(40) var<uniform> far: u32;"));
    assert_refused(&high, &[Text::Msl], "since Metal has 31");
    let fence = "layout(binding = 0) buffer B { uint a; };
        void main() { if (gl_LocalInvocationIndex == 0u) { a = 1u; memoryBarrierBuffer(); } }";
    assert_refused(&of_glsl("comp", fence), &[Text::Msl], "a memory barrier");
}

#[test]
fn hlsl_refuses_the_number_of_workgroups_and_arrays_of_buffers() {
    let count =
        format!("{DATA} @compute @workgroup_size(1) fn main(@builtin(num_workgroups) n: vec3u) {{ data[0] = n.x; }}");
    assert_refused(&parse(&count), &[Text::Hlsl], "the number of workgroups");
    let many = of_glsl("comp", "layout(binding = 0) buffer B { uint v[]; } b[4]; void main() { b[1].v[0] = 1u; }");
    assert_refused(&many, &[Text::Hlsl], "an array of buffers");
}

#[test]
fn a_variable_in_a_loop_has_an_initialiser() {
    let body = "for (var i = 0u; i < data[0]; i++) {
        var sum = vec2u();
        for (var j = 0u; j <= i; j++) { sum += vec2u(10u, j); }
        data[1u + i] = sum.x + sum.y;
    }";
    assert_mentions(&optimized(&kernel(body, "")), &["var sum = vec2u();"]);
}

#[test]
fn arithmetic_on_overrides_that_may_overflow_waits_until_the_shader_runs() {
    let declarations = "override far: f32 = 3.4e38; fn square(x: f32) -> f32 { return x * x; }";
    let product = optimized(&kernel("if far < 1e10 { data[0] = u32(square(far)); }", declarations));
    assert!(!product.contains("far * far"), "{product}");
    let narrowed = kernel("if far < 6e4 { let x = far; data[0] = u32(f16(x)); }", declarations);
    assert!(!optimized(&format!("enable f16; {narrowed}")).contains("f16(far)"));
}

#[test]
fn a_binding_that_is_only_assigned_to_itself_is_still_mentioned() {
    let (body, declarations) =
        ("let v = s.m; s.m = v;", "struct S { m: mat2x2f } @group(0) @binding(1) var<storage, read_write> s: S;");
    let wgsl = optimized(&kernel(body, declarations));
    assert!(wgsl.contains("s.m = s.m;") || wgsl.contains("_ = &s;"), "{wgsl}");
}

#[test]
fn a_condition_that_starts_with_a_parenthesis_is_enclosed() {
    let wgsl = optimized(&kernel("if (data[0] + data[1]) * data[2] > 3u { data[3] = 1u; }", ""));
    assert_mentions(&wgsl, &["if (("]);
}
