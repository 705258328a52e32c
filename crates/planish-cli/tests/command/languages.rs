//! WGSL and GLSL in, and text out.

use crate::{Desk, EXAMPLE, assert_mentions, optimized};

const WGSL: &str = "
override step = 1u;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@compute @workgroup_size(1) fn advance(@builtin(workgroup_id) at: vec3u) { data[at.x] += step * 2u; }";
const GLSL: &str = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(0.5) * 2.0; }";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("in.wgsl", WGSL.as_bytes());
    desk
}

#[test]
fn the_outputs_extension_or_emit_chooses_its_language() {
    let desk = desk();
    for (language, mark) in
        [("wgsl", "+= 6u;"), ("metal", "kernel void"), ("hlsl", "numthreads"), ("glsl", "#version 460")]
    {
        let code = desk.text(&format!("opt in.wgsl --spec step=3 --emit {language} -o -"));
        assert_mentions(&code, &[mark]);
        desk.output(&format!("opt in.wgsl --spec 0=3 -o out.{language}"));
        assert!(desk.holds(&format!("out.{language}"), code.as_bytes()));
    }
    assert_mentions(&desk.text("opt in.wgsl --minify -o -"), &["override step:u32=1;", "fn advance("]);
    assert_mentions(&desk.text("opt in.spv --emit wgsl -o -"), &["@compute"]);
}

#[test]
fn spirv_has_checks_unless_they_are_turned_off() {
    let desk = desk();
    desk.output("opt in.wgsl -o checked.spv");
    desk.output("opt in.wgsl --unchecked -o unchecked.spv");
    assert_mentions(&desk.text("print checked.spv"), &["ArrayLength", "[SpecId 0]"]);
    assert!(!desk.text("print unchecked.spv").contains("ArrayLength"));
}

#[test]
fn the_inputs_name_or_from_tells_its_language() {
    let desk = desk();
    for name in ["a.frag", "a.frag.glsl", "a.glsl", "a.txt"] {
        desk.write(name, GLSL.as_bytes());
        let from = if name == "a.txt" { " --from frag" } else { "" };
        assert_mentions(&desk.text(&format!("opt {name}{from} --emit wgsl -o -")), &["@fragment", "vec4f(1.0)"]);
    }
    assert_mentions(&desk.text("print in.wgsl"), &["fn @advance"]);
    desk.output("explain in.wgsl -o report.html");
    let piped = desk.command("opt --from wgsl --emit wgsl -o -").write_stdin(WGSL).assert().success();
    assert_eq!(piped.get_output().stdout, desk.output("opt in.wgsl --emit wgsl -o -"));
}

#[test]
fn a_batch_names_each_output_by_its_language() {
    let desk = desk();
    desk.write("shaders/deep/a.wgsl", WGSL.as_bytes());
    desk.write("b.frag", GLSL.as_bytes());
    desk.write("binary.comp", EXAMPLE);
    desk.run("opt --from wgsl shaders --emit metal --spec step=1 --out-dir metal", 0);
    assert_eq!(desk.files("metal"), ["deep/a.metal"]);
    desk.run("opt in.wgsl b.frag binary.comp --out-dir same", 0);
    assert_eq!(desk.files("same"), ["b.frag.spv", "binary.comp", "in.wgsl"]);
    assert!(desk.holds("same/binary.comp", &optimized(|_| {})));
}

#[test]
fn a_fault_is_shown_and_nothing_is_written() {
    let desk = desk();
    desk.write("bad.wgsl", b"fn f() {\n    let x = y;\n}");
    assert_mentions(
        &desk.run("opt bad.wgsl -o out.wgsl", 1),
        &["error: bad.wgsl: ", "bad.wgsl:2:13", "let x = y;", "^"],
    );
    assert_mentions(&desk.run("opt in.wgsl --minify -o out.spv", 2), &["--minify is for WGSL output"]);
    assert_eq!(desk.files(""), ["bad.wgsl", "in.spv", "in.wgsl"]);
}

#[test]
fn a_map_of_names_is_written_beside_minified_wgsl() {
    let desk = Desk::new();
    let source = "struct Scene { power: f32 } @group(0) @binding(0) var<uniform> scene: Scene;
        @group(0) @binding(1) var spare: sampler; @fragment fn main() -> @location(0) f32 { return scene.power; }";
    desk.write("in/a.wgsl", source.as_bytes());
    desk.run("opt --from wgsl in --minify --name-map --drop-unused-bindings --out-dir out", 0);
    let names: serde_json::Value =
        serde_json::from_slice(&std::fs::read(desk.path("out/a.wgsl.names.json")).unwrap()).unwrap();
    let code = std::fs::read_to_string(desk.path("out/a.wgsl")).unwrap();
    assert_mentions(&code, &[&format!("return {}.{};", names["scene"], names["Scene.power"]).replace('"', "")]);
    assert!(!code.contains("sampler"), "{code}");
    assert_mentions(&desk.text("opt in/a.wgsl --minify --keep-names -o -"), &["return scene.power;"]);
    assert_mentions(&desk.run("opt in/a.wgsl --minify --name-map -o -", 2), &["needs an output that is a file"]);
    assert_mentions(&desk.run("opt in/a.wgsl --keep-names -o a.spv", 2), &["are for WGSL output"]);
}

#[test]
fn a_moved_sampler_is_reported_and_verified() {
    let desk = Desk::new();
    let source = "#version 450
        layout(binding = 3) uniform sampler2D map; layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
        void main() { colour = texture(map, uv); }";
    desk.write("a.frag", source.as_bytes());
    let said = desk.run("opt --verify a.frag -o a.wgsl", 0);
    assert_mentions(&said, &["agree", "@group(0) @binding(3), `map_sampler`, is now at @binding(503)"]);
}
