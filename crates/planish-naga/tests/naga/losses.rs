//! Each language says what the source did, or refuses by name.

use planish::shader::{Shader, Text};
use planish::{Notice, Options};

use crate::spirv::of_glsl;
use crate::{DATA, assert_mentions, kernel, optimized, parse, refusal, variants, write};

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
fn qualifiers_that_would_vanish_are_refused() {
    let buffer = "layout(binding = 0) buffer B { float a, b; };";
    let precise = of_glsl("comp", &format!("{buffer} void main() {{ precise float t = (a + b) - a; b = t; }}"));
    assert_refused(&precise, &ALL, "`precise`");
    let image =
        "layout(binding = 0, r32ui) coherent uniform uimage2D i; void main() { imageStore(i, ivec2(0), uvec4(1)); }";
    assert_refused(&of_glsl("comp", image), &ALL, "a coherent or volatile image or variable (`i`)");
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
fn hlsl_reads_the_number_of_workgroups_from_a_buffer_and_says_so() {
    let count =
        format!("{DATA} @compute @workgroup_size(1) fn main(@builtin(num_workgroups) n: vec3u) {{ data[0] = n.x; }}");
    let output = parse(&count).optimize_to_text(Text::Hlsl, &Options::default(), &mut |_| {}).unwrap();
    assert_mentions(&output.code, &["_NagaConstants: register(b1, space1)", "uint3(_NagaConstants.first_vertex"]);
    assert_eq!(output.notices, [Notice::WorkgroupCount { space: 1 }]);
    let vertex = "@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i)); }";
    assert_refused(&parse(&format!("{count} {vertex}")), &[Text::Hlsl], "a vertex or instance index in one file");
}

#[test]
fn what_nagas_writers_get_wrong_or_panic_on_is_refused() {
    let many = of_glsl("comp", "layout(binding = 0) buffer B { uint v[]; } b[4]; void main() { b[1].v[0] = 1u; }");
    assert_refused(&many, &[Text::Hlsl], "an array of buffers");
    assert_refused(&many, &[GLSL], "BINDING_ARRAY");
    let wide = of_glsl("comp", "layout(binding = 0) buffer B { double d; }; void main() { d *= d; }");
    assert_refused(&wide, &[Text::Msl], "f64");
    assert_refused(&of_glsl("frag", "void main() { gl_SampleMask[0] = 1; }"), &[GLSL], "the sample mask");
    let depth = "@group(0) @binding(0) var t: texture_depth_2d; @group(0) @binding(1) var s: sampler;
        @fragment fn main() -> @location(0) f32 { return textureSample(t, s, vec2f()); }";
    assert_refused(&parse(depth), &[GLSL], "a depth texture with no comparison");
}

#[test]
fn a_decoration_that_is_not_known_to_carry_over_is_refused() {
    let fixed = "layout(location = 0) invariant out vec4 v; void main() { v = vec4(1); gl_Position = v; }";
    assert_refused(&of_glsl("vert", fixed), &ALL, "an invariant output other than the position (`v`)");
    let each = "layout(location = 0) sample flat in float v; layout(location = 0) out float o; void main() { o = v; }";
    assert_refused(&of_glsl("frag", each), &ALL, "for each sample (`v`)");
    let words =
        of_glsl("comp", "layout(binding = 0) buffer B { uint a; } b; void main() { b.a = 1u; }").into_spirv().unwrap();
    let listing = planish_testkit::disassemble(&words).unwrap();
    let aliased = planish_testkit::assemble(
        &listing.replace("OpDecorate %b Binding 0", "OpDecorate %b Binding 0\nOpDecorate %b Aliased"),
    );
    assert_refused(&Shader::from_spirv(aliased.unwrap()), &ALL, "the decoration Aliased (`b`)");
}

#[test]
fn a_sample_at_level_0_is_written_as_hlsl_has_it() {
    let source = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s; layout(location = 0) out vec4 o;
        void main() { o = textureLodOffset(sampler2D(t, s), vec2(0.5), 0.0, ivec2(1)); }";
    assert_mentions(&text(of_glsl("frag", source), Text::Hlsl), &[".SampleLevel("]);
    assert_mentions(&text(of_glsl("frag", source), GLSL), &["ivec2(1, 1)"]);
}

#[test]
fn an_image_that_is_marked_as_depth_may_have_colours() {
    let marked = |components: &str| {
        let source = format!(
            "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s; layout(location = 0) out float o;
            void main() {{ o = texture(sampler2D(t, s), vec2(0.5)).{components}; }}"
        );
        let listing = planish_testkit::disassemble(&of_glsl("frag", &source).into_spirv().unwrap()).unwrap();
        text(
            Shader::from_spirv(planish_testkit::assemble(&listing.replace("2D 0 0 0", "2D 1 0 0")).unwrap()),
            Text::Wgsl,
        )
    };
    assert_mentions(&marked("x"), &["texture_depth_2d"]);
    assert_mentions(&marked("y"), &["texture_2d<f32>"]);
}

#[test]
fn an_invocation_that_discards_stays_for_its_neighbours_derivatives() {
    let shader = |body: &str| {
        parse(&format!(
            "override limit = 0.5; fn cut(x: f32) {{ if x < limit {{ discard; }} }}
            @fragment fn main(@location(0) x: f32) -> @location(0) f32 {{ var y = x; {body} return y; }}"
        ))
    };
    let listing = |body: &str| {
        let words = shader(body).into_spirv().unwrap();
        planish_testkit::validate(&words).unwrap();
        planish_testkit::disassemble(&words).unwrap()
    };
    for body in ["cut(x); y = dpdx(x);", "for (var i = 0; i < 9; i++) { y = dpdx(y); cut(y); }"] {
        assert!(listing(body).contains("OpDemoteToHelperInvocation") && !listing(body).contains("OpKill"));
        let glsl = shader(body).optimize_to_text(GLSL, &Options::default(), &mut |_| {}).unwrap().code;
        assert_mentions(&glsl, &["demote;"]);
        planish_testkit::compile_glsl_with(&glsl, "frag", &[]).unwrap();
    }
    assert_mentions(&listing("y = dpdx(x); cut(y);"), &["OpKill"]);
}

#[test]
fn a_function_may_end_in_a_demotion_and_have_a_name_like_one() {
    let shader = parse(
        "@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
            if x < 0 { discard; }
            let slope = dpdx(x);
            if slope > 0 { return slope; } else { discard; }
        }",
    );
    planish_testkit::validate(&shader.into_spirv().unwrap()).unwrap();
    let named = "layout(binding = 0) uniform U { float demote; }; layout(location = 0) in float x;
        layout(location = 0) out float o; void main() { if (x < demote) discard; o = dFdx(x); }";
    let glsl = text(of_glsl("frag", named), GLSL);
    assert_mentions(&glsl, &["float demote_;", " demote;"]);
    planish_testkit::compile_glsl_with(&glsl, "frag", &[]).unwrap();
}

#[test]
fn a_buffer_is_coherent_if_any_part_of_it_is() {
    let source =
        "struct Inner { uint a; }; layout(binding = 0) buffer B { Inner all[]; }; void main() { all[0].a = 1u; }";
    let listing = planish_testkit::disassemble(&of_glsl("comp", source).into_spirv().unwrap()).unwrap();
    let offset = "OpMemberDecorate %Inner 0 Offset 0";
    let marked = listing.replace(offset, &format!("{offset}\nOpMemberDecorate %Inner 0 Coherent"));
    let shader = Shader::from_spirv(planish_testkit::assemble(&marked).unwrap());
    assert_mentions(&text(shader, Text::Msl), &["coherent device", "metal3.2"]);
}

#[test]
fn constants_with_one_id_and_two_defaults_are_an_override_with_none() {
    let source = "layout(local_size_x_id = 0) in; layout(constant_id = 0) const uint N = 32;
        layout(binding = 0) buffer B { uint a; }; void main() { a = N; }";
    let wgsl = text(of_glsl("comp", source), Text::Wgsl);
    let overrides: Vec<&str> = wgsl.lines().filter(|line| line.contains("override")).collect();
    assert!(matches!(overrides[..], [only] if only.contains("@id(0)") && !only.contains('=')), "{wgsl}");
    assert_refused(&of_glsl("comp", source), &[Text::Msl], "has no default");
    assert_refused(&of_glsl("comp", &source.replace("const uint", "const int")), &ALL, "differ in type");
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
fn a_binding_that_is_used_to_no_effect_is_still_mentioned() {
    let declarations = "struct S { m: mat2x2f } @group(0) @binding(1) var<storage, read_write> s: S;
        fn read() { let v = s.m; } fn point() { let p = &s.m; } fn ignore(p: ptr<storage, mat2x2f, read_write>) {}";
    for body in [
        "let v = s.m; s.m = v;",
        "let v = s.m[0];",
        "let p = &s;",
        "read();",
        "point();",
        "ignore(&s.m);",
        "if false { s = S(); }",
    ] {
        for (options, language) in variants() {
            let output = parse(&kernel(body, declarations)).optimize_to_text(language, &options, &mut |_| {}).unwrap();
            let (code, name) = (&output.code[output.code.find("fn ").unwrap()..], &output.names["s"]);
            let is_mentioned =
                [format!("&{name};"), format!("{name}."), format!("{name} =")].iter().any(|it| code.contains(it));
            assert!(is_mentioned, "{body}\n{code}");
        }
    }
}

#[test]
fn a_condition_that_starts_with_a_parenthesis_is_enclosed() {
    let wgsl = optimized(&kernel("if (data[0] + data[1]) * data[2] > 3u { data[3] = 1u; }", ""));
    assert_mentions(&wgsl, &["if (("]);
}

#[test]
fn a_vertex_shader_gets_buffers_that_are_read_only() {
    let source = "layout(binding = 0) buffer B { vec4 p[]; }; void main() { gl_Position = p[p.length() - 1]; }";
    assert_mentions(&text(of_glsl("vert", source), Text::Wgsl), &["var<storage>"]);
    let writer = of_glsl("vert", &source.replace("gl_Position =", "p[0] = gl_Position ="));
    let notices = writer.optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {}).unwrap().notices;
    assert_eq!(notices, [Notice::OnlyWgpu { features: vec!["a writable buffer in a vertex shader".into()] }]);
}

#[test]
fn samples_that_browsers_lack_are_refused() {
    for (sampler, sample, feature) in [
        ("sampler1DArray", "texture(s, v.xy)", "a 1D image with layers"),
        ("sampler1D", "textureGrad(s, v.x, v.y, v.z)", "with gradients or an offset"),
        ("sampler1D", "texture(s, v.x, 1.0)", "with a bias"),
        ("sampler2D", "textureGatherOffset(s, v.xy, ivec2(0, -9))", "not from -8 to 7"),
        ("usampler2D", "vec4(texture(s, v.xy))", "an integer image"),
    ] {
        let source = format!(
            "layout(binding = 0) uniform {sampler} s; layout(location = 0) in vec4 v; layout(location = 0) out vec4 o;
            void main() {{ o = {sample}; }}"
        );
        assert_refused(&of_glsl("frag", &source), &[Text::Wgsl], feature);
    }
}

#[test]
fn geometric_functions_take_scalars() {
    let source = "layout(binding = 0) buffer B { float x, y, z, r[4]; }; void main() {
        r[0] = normalize(x); r[1] = reflect(x, y); r[2] = refract(x, y, z); r[3] = faceforward(x, y, z); }";
    let shader = of_glsl("comp", source);
    let after = crate::spirv_of(&text(shader.clone(), Text::Wgsl));
    crate::assert_agree(&shader.into_spirv().unwrap(), &after);
}

#[test]
fn a_binding_is_mentioned_where_reflection_looks() {
    let declarations = "struct S { a: array<u32, 4> } @group(0) @binding(1) var<storage> s: S;
        @group(0) @binding(2) var<uniform> u: u32;";
    for (body, is_hidden) in [
        ("data[0] = s.a[data[u]];", true),
        ("switch u { case 1u, 5u: { data[0] = 1u; } case 2u: { data[1] = 1u; } default: {} }", true),
        ("data[u] = s.a[1];", false),
        ("data[0] = s.a[data[1]] + u;", false),
    ] {
        let wgsl = optimized(&kernel(body, declarations));
        assert_eq!(wgsl.contains("_ = &u;"), is_hidden, "{wgsl}");
    }
}

#[test]
fn glsl_clamps_a_layer_before_it_is_an_integer() {
    let source = "layout(binding = 0) uniform texture2DArray t; layout(binding = 1) uniform sampler s;
        layout(location = 0) in vec3 v; layout(location = 0) out vec4 o; void main() { o = texture(sampler2DArray(t, s), v); }";
    assert_mentions(&text(of_glsl("frag", source), GLSL), &["int(clamp(roundEven(", "0.0, 16777216.0))"]);
}
