//! WGSL's rules on uniformity, which browsers enforce and naga does not.

use planish::shader::{Language, Shader, Text};
use planish::{Notice, Options};
use planish_naga::Source;

use crate::{assert_mentions, keep, kernel, optimized, write};

const HELPERS: &str = "
@group(0) @binding(1) var<storage> fixed: array<u32>;
var<workgroup> common_word: u32;
var<private> own: u32;
fn wait() { workgroupBarrier(); }
fn wait_if(x: u32) { if x > 0u { workgroupBarrier(); } }
fn first(a: u32, b: u32) -> u32 { return a; }
fn leave_early(x: u32) { if x > 0u { return; } data[1] = 1u; }
fn assign(p: ptr<function, u32>, x: u32) { *p = x; }";

fn is_uniform(wgsl: &str) -> bool {
    Source::parse(wgsl.as_bytes(), Language::Wgsl, "").unwrap().settle_uniformity()
}

/// Dawn gives each of these the same verdict.
#[test]
fn the_analysis_is_the_specifications() {
    let accepted = [
        "if group.x > 0u { wait(); }",
        "if fixed[group.x] > 0u { wait(); }",
        "if id > 0u { data[0] = 1u; } wait();",
        "leave_early(id); wait();",
        "wait_if(first(group.x, id));",
        "var x = id; x = 1u; wait_if(x);",
        "var x = id; if group.x > 0u { x = 1u; } else { return; } wait_if(x);",
        "wait_if(workgroupUniformLoad(&common_word));",
        "for (var i = 0u; i < id; i++) { data[0] = i; } wait();",
        "for (var i = 0u; i < 4u; i++) { wait(); switch id { case 0u: { break; } default: { data[0] = i; } } }",
    ];
    let rejected = [
        "if id > 0u { wait(); }",
        "if data[0] > 0u { wait(); }",
        "wait_if(common_word);",
        "wait_if(own);",
        "wait_if(first(id, group.x));",
        "if id > 0u { return; } wait();",
        "var x = 0u; if id > 0u { x = 1u; } wait_if(x);",
        "var x = vec2(id, 0u); x.x = 1u; wait_if(x.y);",
        "var x = 0u; assign(&x, id); wait_if(x);",
        "var x = 0u; for (var i = 0u; i < 4u; i++) { wait_if(x); x = id; }",
        "var i = 0u; for (; i < id; i++) {} wait_if(i);",
        "for (var i = 0u; i < 4u; i++) { wait(); if id > 0u { continue; } data[0] = i; }",
        "loop { wait(); continuing { break if id > 0u; } }",
    ];
    for (bodies, verdict) in [(&accepted[..], true), (&rejected[..], false)] {
        for body in bodies {
            let wgsl = kernel(body, HELPERS);
            keep(&format!("// {}\n{wgsl}", if verdict { "accepted" } else { "rejected" }));
            assert_eq!(is_uniform(&wgsl), verdict, "{body}");
            assert!(!verdict || is_uniform(&optimized(&wgsl)), "{body}");
        }
    }
}

#[test]
fn an_inlined_return_does_not_become_a_continue_beside_a_barrier() {
    let code = optimized(include_str!("../shaders/workgroup.wgsl"));
    assert!(is_uniform(&code) && !code.contains("continue") && !code.contains("fn visit"), "{code}");
}

#[test]
fn a_derivative_stays_where_all_invocations_are() {
    let wgsl = "@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
        let steep = dpdx(x) > 1.0;
        let slope = dpdy(x);
        if x > 0.0 && steep { return sqrt(sin(slope)); }
        discard;
        return 0.0;
    }";
    let code = optimized(wgsl);
    assert!(!code.contains("diagnostic") && !code.contains("&& dpdx"), "{code}");
    assert_mentions(&code, &["let slope = dpdy(x);"]);
}

#[test]
fn a_check_that_a_function_turned_off_stays_off_where_it_is_inlined() {
    let wgsl =
        "@diagnostic(off, derivative_uniformity) fn slope(x: f32) -> f32 { if x > 0.0 { return dpdx(x); } return x; }
        @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return slope(x); }";
    assert!(optimized(wgsl).starts_with("diagnostic(off, derivative_uniformity);"));
}

#[test]
fn spirv_is_not_held_to_the_rules_in_silence() {
    let glsl = "#version 450
        layout(location = 0) in float x; layout(location = 0) out float y;
        void main() { if (x < 0) discard; y = dFdx(x); }";
    let words = planish_testkit::compile_glsl_with(glsl, "frag", &[]).unwrap();
    assert!(write(Shader::from_spirv(words), Text::Wgsl, &Options::default()).starts_with("diagnostic(off"));

    let glsl = "#version 450
        layout(binding = 0) buffer B { uint data[]; };
        void main() { if (data[0] > 0) barrier(); data[1] = 1; }";
    let shader = Shader::from_spirv(planish_testkit::compile_glsl(glsl).unwrap());
    assert_eq!(
        shader.optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {}).unwrap().notices,
        [Notice::NotUniform]
    );
}

#[test]
fn extensions_that_only_wgpu_has_are_reported() {
    let shader =
        crate::spirv::of_glsl("comp", "layout(binding = 0) coherent buffer B { double d; }; void main() { d *= d; }");
    let output = shader.optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {}).unwrap();
    assert_eq!(output.notices, [Notice::OnlyWgpu { features: vec!["@coherent".into(), "wgpu_f64".into()] }]);
    optimized(&output.code);
}
