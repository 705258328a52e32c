//! What a host can still find in minified WGSL.

use planish::Options;
use planish::shader::{Output, Text, WgslOptions};

use crate::{assert_mentions, parse};

const SHADER: &str = "
    struct Light { colour: vec3f, power: f32 }
    struct Scene { lights: array<Light, 2>, a: f32 }
    struct Scratch { total: f32, count: u32 }
    struct Varyings { @location(0) weight: f32 }
    @group(0) @binding(0) var<uniform> scene: Scene;
    @group(0) @binding(1) var<uniform> spare: vec4f;
    @group(0) @binding(2) var<uniform> dead: f32;
    var<private> scratch: array<Scratch, 4>;
    override gain = 2.0;
    @fragment fn shade(varyings: Varyings) -> @location(0) f32 {
        let unused = dead;
        scratch[u32(scene.a)].total = scene.lights[1].power;
        return scratch[u32(varyings.weight)].total * gain;
    }";

fn minified(choose: impl FnOnce(&mut WgslOptions)) -> Output<String> {
    let mut style = WgslOptions::default();
    choose(&mut style);
    let shader = parse(SHADER).with_wgsl_options(style);
    let output = shader.optimize_to_text(Text::MinifiedWgsl, &Options::default(), &mut |_| {}).unwrap();
    parse(&output.code);
    output
}

#[test]
fn the_map_has_every_name_that_a_host_sees() {
    let Output { code, names, .. } = minified(|_| {});
    let expected = "Light Light.colour Light.power Scene Scene.a Scene.lights Varyings Varyings.weight dead gain scene shade spare";
    assert_eq!(names.keys().cloned().collect::<Vec<_>>().join(" "), expected);
    let declarations = [
        format!("@binding(0)var<uniform>{}:{};", names["scene"], names["Scene"]),
        format!(
            "struct {}{{{}:array<{},2>,{}:",
            names["Scene"], names["Scene.lights"], names["Light"], names["Scene.a"]
        ),
    ];
    assert_mentions(&code, &[&declarations[0], &declarations[1]]);
    assert!(!code.contains("scene") && names["shade"] == "shade", "{code}");
}

#[test]
fn those_names_can_be_kept() {
    let Output { code, names, .. } = minified(|style| style.keep_names = true);
    assert!(names.iter().all(|(old, new)| old.rsplit('.').next() == Some(new)), "{names:?}");
    assert_mentions(&code, &["scene.lights[1].power"]);
    assert!(!code.contains("cratch") && !code.contains("total"), "{code}");
}

#[test]
fn a_binding_is_dropped_only_if_no_automatic_layout_has_it() {
    assert_mentions(&minified(|_| {}).code, &["@binding(1)"]);
    let code = minified(|style| style.drop_unused_bindings = true).code;
    assert!(!code.contains("@binding(1)") && code.contains("@binding(2)"), "{code}");
}

#[test]
fn a_name_that_is_repeated_is_in_the_map_each_time() {
    let source = "layout(binding = 0) buffer params { float a; }; void main() { a = 1.0; }";
    let shader = crate::spirv::of_glsl("comp", source);
    let Output { code, names, .. } =
        shader.optimize_to_text(Text::MinifiedWgsl, &Options::default(), &mut |_| {}).unwrap();
    assert_eq!(names.keys().cloned().collect::<Vec<_>>().join(" "), "main params params_1 params_1.a");
    assert_mentions(&code, &[&format!("{}:{};", names["params"], names["params_1"])]);
}

#[test]
fn aliases_come_first_and_no_local_hides_a_binding() {
    let body =
        "var sum = vec4f(); for (var i = 0u; i < id; i++) { sum = sum * sum + vec4f(f32(i), 1, 2, 3); } sink(sum);";
    let declarations = "@group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
        @compute @workgroup_size(1) fn other() { out[0] = vec4f(out[1].x, vec4f(vec4u(data[0])).yzw); }
        fn sink(v: vec4f) { out[2] = vec4f(v.x, 1, 2, 3) * vec4f(v.y, 4, 5, 6) + vec4f(v.z, 7, 8, 9); }";
    let shader = parse(&format!("enable f16; {}", crate::kernel(body, declarations)));
    let Output { code, names, .. } =
        shader.optimize_to_text(Text::MinifiedWgsl, &Options::default(), &mut |_| {}).unwrap();
    assert!(code.starts_with("enable f16;alias "), "{code}");
    for shape in ["var {}=", "var {}:", "let {}=", "){}:"] {
        let local = shape.replace("{}", &names["data"]);
        assert!(!code.contains(&local), "{code}");
    }
}

#[test]
fn an_entry_points_result_has_no_alias() {
    let wgsl =
        "@fragment fn main(@location(0) a: vec4f, @location(1) b: vec4f, @location(2) c: vec4f, @location(3) d: vec4f,
        @location(4) e: vec4f) -> @location(0) vec4f { return a + b + c + d + e; }";
    let code = crate::write(parse(wgsl), Text::MinifiedWgsl, &Options::default());
    assert_mentions(&code, &["=vec4f;", "->@location(0)vec4f{"]);
}
