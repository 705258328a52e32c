//! The WGSL that browsers take and naga does not.

use planish::Options;
use planish::shader::{Language, Shader, Text, WgslOptions};

use crate::spirv::of_glsl;
use crate::{assert_mentions, kernel, optimized, parse, refusal, run, spirv_of, variants, write};

/// It gives this from SPIR-V, and after each way of optimising.
#[track_caller]
fn assert_gives(wgsl: &str, input: &[u32], expected: &[u32]) {
    assert_eq!(run(&spirv_of(wgsl), &[], input), expected);
    for (options, text) in variants() {
        assert_eq!(run(&spirv_of(&write(parse(wgsl), text, &options)), &[], input), expected);
    }
}

fn complaint(wgsl: &str) -> String {
    Shader::parse(wgsl, Language::Wgsl, "test.wgsl").unwrap_err().to_string()
}

#[test]
fn directives_are_carried_through() {
    let head = "/* a /* nested */ comment */ enable f16, subgroups,;\nrequires unrestricted_pointer_parameters;\n";
    let wgsl = head.to_owned() + &kernel("data[0] = subgroupAdd(id);", "");
    assert_mentions(
        &optimized(&wgsl),
        &["enable f16;", "enable subgroups;", "requires unrestricted_pointer_parameters;"],
    );
    assert!(!optimized(&kernel("data[0] = subgroupAdd(id);", "")).contains("enable"));
}

#[test]
fn a_directive_that_is_not_a_list_of_names_is_an_error() {
    for directive in ["enable .yx;", "enable;", "enable subgroups f16;", "requires 1 + 2;"] {
        let wgsl = directive.to_owned() + &kernel("data[0] = id;", "");
        let parsed = planish::shader::Shader::parse(wgsl.as_bytes(), planish::shader::Language::Wgsl, "k.wgsl");
        assert!(parsed.is_err_and(|error| error.to_string().contains("k.wgsl:1:")), "{directive}");
    }
}

#[test]
fn subgroups_from_spirv_are_enabled_unless_it_is_for_wgpu() {
    let shader = of_glsl(
        "comp",
        "#extension GL_KHR_shader_subgroup_basic : require
        layout(binding = 0) buffer B { uint a; }; void main() { if (subgroupElect()) a = 7u; }",
    );
    let wgsl = write(shader.clone(), Text::Wgsl, &Options::default());
    assert!(wgsl.starts_with("enable subgroups;"), "{wgsl}");
    assert_eq!(run(&spirv_of(&wgsl), &[], &[0]), [7]);
    let mut style = WgslOptions::default();
    style.for_wgpu = true;
    let wgsl = write(shader.with_wgsl_options(style), Text::Wgsl, &Options::default());
    planish::shader::naga::front::wgsl::parse_str(&wgsl).unwrap();
}

#[test]
fn lanes_may_be_signed_and_do_not_become_constants_that_are_too_high() {
    let body = "var far = 128u; if data[2] > far { data[3] = subgroupShuffle(id, far); }
        data[0] = subgroupShuffle(data[1], i32(id)) + subgroupBroadcast(u32(subgroupElect()), 0i,);";
    let wgsl = format!("enable subgroups;{}", kernel(body, ""));
    assert_gives(&wgsl, &[0, 5, 0, 0], &[6, 5, 0, 0]);
    assert!(!optimized(&wgsl).contains("id, 128"));
}

#[test]
fn a_promise_about_depth_is_kept() {
    let wgsl = "requires fragment_depth; struct Out { @builtin(frag_depth, greater) d: f32 }
        @fragment fn a() -> @builtin(frag_depth, less) f32 { return 0.5; }
        @fragment fn b() -> Out { return Out(0.5); }
        @fragment fn c() -> @builtin(frag_depth) f32 { return 0.5; }";
    let expected =
        ["a() -> @builtin(frag_depth, less)", "@builtin(frag_depth, greater) d", "c() -> @builtin(frag_depth) "];
    assert_mentions(&optimized(wgsl), &expected);
}

#[test]
fn pointers_to_any_memory_can_be_passed() {
    let declarations = "
        struct Cell { a: u32, b: array<u32, 2> }
        var<workgroup> cells: array<Cell, 4>;
        var<workgroup> counter: atomic<u32>;
        fn bump(p: ptr<workgroup, u32>, by: u32) { for (var i = 0u; i < by; i++) { *p += 1u; } }
        fn both(k: i32, c: ptr<workgroup, Cell>, own: ptr<function, u32>) { bump(&c.a, 2u); bump(&c.b[k], *own); *own = 9u; }
        fn count(p: ptr<workgroup, atomic<u32>>) -> u32 { return atomicAdd(p, 4u); }
        fn last(p: ptr<storage, array<u32>, read_write>) -> u32 { return p[arrayLength(p) - 1u]; }
        fn put(p: ptr<storage, u32, read_write>, x: u32) { *p = x; }";
    let body = "var own = 3u; var at = data[0]; let cell = &cells[at]; at = 0u;
        both(1, cell, &own); both(0, &cells[1], &own); count(&counter);
        put(&data[1], cells[2].a + 10u * cells[2].b[1] + 100u * cells[1].b[0]); put(&data[at], last(&data) + count(&counter));";
    assert_gives(&kernel(body, declarations), &[2, 0, 50], &[54, 932, 50]);
}

#[test]
fn a_function_may_end_in_a_loop_but_not_fall_off_its_end() {
    let find = "fn find(x: u32) -> u32 { var i = 0u; if x > 0u { loop { if i * i >= x { return i; } i++; } } else { return 9u; } }";
    assert_gives(&kernel("data[0] = find(data[0]);", find), &[10], &[4]);
    assert_mentions(&complaint(&kernel("data[0] = find(1u);", &find.replace("return i;", "break;"))), &["`return`"]);
}

#[test]
fn several_components_can_be_assigned() {
    let body = "var v = vec4u(1, 2, 3, 4); var all = array(v, v); var i = 0;
        v.zy = vec2(5, 6); v.yzw.zx += v.xy; v.wz.y *= 2u; v.wzy[data[0]] = 7u;
        let p = &v; p.rg <<= vec2(1);
        all[next(&i)].xw = // twice would be wrong
            v.zw;
        data[0] = v.x; data[1] = v.y; data[2] = all[1].x; data[3] = all[1].w; data[4] = u32(i);";
    let next = "fn next(i: ptr<function, i32>) -> i32 { *i += 1; return *i; }";
    assert_gives(&kernel(body, next), &[0; 5], &[2, 24, 10, 7, 1]);
}

#[test]
fn constants_that_naga_cannot_evaluate_are_computed() {
    let declarations = "const TWICE = ONE * 2.0; const ONE = bitcast<f32>(0x3f800000u); const PLAIN = 3;
        fn hides(ONE: f32) -> f32 { return ONE + f32(PLAIN); }";
    let body = "const parts = modf(2.5); const half = mix(0.0, ONE, parts.fract); let TWICE = TWICE + half;
        let smooth_half: f32 = smoothstep(0.0, 2.0, 1.0);
        data[0] = u32(10.0 * (TWICE + smooth_half + hides(4.0)));";
    assert_gives(&kernel(body, declarations), &[0], &[100]);
    let apart = "const N = 2; const LENGTH = N + 1; var<private> list: array<u32, LENGTH>;";
    assert_gives(&kernel("const N = bitcast<u32>(7i); data[0] = N + list[2];", apart), &[0], &[7]);
    // The parameter would be taken for the constant.
    let captures = "const BITS = 1u; const X = bitcast<i32>(BITS); fn f(BITS: u32) -> i32 { return X; }";
    assert_mentions(&complaint(&kernel("data[0] = u32(f(2u));", captures)), &["naga cannot read"]);
}

#[test]
fn a_let_is_not_a_constant() {
    assert_gives(&kernel("let zero = 0u; let far = 33u; data[0] = data[0] / zero + (1u << far);", ""), &[5], &[7]);
}

#[test]
fn statements_may_have_diagnostics_and_minus_may_follow_minus() {
    let body = "var b = 2; @diagnostic(off, derivative_uniformity) if b--b == 4 @diagnostic(info, derivative_uniformity) { b--; }
        data[0] = u32(b);";
    assert_gives(&kernel(body, ""), &[0], &[1]);
}

#[test]
fn what_naga_cannot_read_is_said_to_be_so_at_its_own_line() {
    let wgsl = "enable\nsubgroups;\n@group(0) @binding(0) var<storage> raw: buffer;";
    assert_mentions(&complaint(wgsl), &["naga cannot read this WGSL", "test.wgsl:3:"]);
}

#[test]
fn an_external_texture_stays_in_wgsl_and_is_refused_elsewhere() {
    let wgsl = "@group(0) @binding(0) var video: texture_external; @group(0) @binding(1) var s: sampler;
        fn at(t: texture_external, uv: vec2f) -> vec4f { return textureSampleBaseClampToEdge(t, s, uv); }
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return at(video, uv) + textureLoad(video, vec2u()); }";
    assert_mentions(&optimized(wgsl), &["video: texture_external", "textureSampleBaseClampToEdge(video"]);
    assert_mentions(&parse(wgsl).into_spirv().unwrap_err().to_string(), &["an external texture"]);
    for language in [Text::Msl, Text::Hlsl, Text::Glsl { entry_point: None }] {
        assert_mentions(&refusal(parse(wgsl), language), &["an external texture"]);
    }
}

#[test]
fn a_call_with_only_abstract_arguments_gives_an_f32() {
    let body = "let half = mix(0., 1., .5); data[0] = u32(10 * (half + STEP));";
    assert_gives(&kernel(body, "const EDGE = 2.; const STEP = smoothstep(0., EDGE, 1.);"), &[0], &[10]);
    assert_gives(&kernel("let low = mix(3 / 2, 2., .5); data[0] = u32(100 * low);", ""), &[0], &[150]);
}

#[test]
fn subgroups_have_ids_in_a_workgroup_of_any_shape() {
    let wgsl = format!(
        "enable subgroups; {} @compute @workgroup_size(4, 2) fn main(@builtin(subgroup_invocation_id) lane: u32) {{
            data[lane] = subgroupShuffleXor(lane, 1);
        }}",
        crate::DATA
    );
    assert_gives(&wgsl, &[9; 8], &[1, 0, 3, 2, 5, 4, 7, 6]);
    assert_mentions(&optimized(&wgsl), &["@workgroup_size(4, 2)"]);
}

#[test]
fn a_table_may_be_longer_than_naga_allows() {
    for (len, comma) in [(2048, ""), (4094, ","), (4100, "")] {
        let elements: Vec<String> = (0..len).map(|index| format!("vec2({index}, {})", 3 * index)).collect();
        let table = format!("const TABLE = array<vec2<u32>, {len}>({}{comma});", elements.join(",\n"));
        let body = "let zero = 0u; data[0] = TABLE[data[0]].y / (data[1] / zero); let all = TABLE; data[1] = TABLE[2047].x + all[1][1];";
        let wgsl = kernel(body, &table);
        assert_gives(&wgsl, &[len - 1, 1], &[3 * (len - 1), 2050]);
        assert_mentions(&optimized(&wgsl), &["const TABLE = "]);
    }
}
