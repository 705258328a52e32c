//! `planish run`

use crate::{Desk, assert_mentions};

const SAXPY: &str = "layout(local_size_x = 2) in; layout(constant_id = 0) const float SIGN = 1;
    layout(push_constant) uniform Push { float a; };
    layout(binding = 0) readonly buffer X { float x[]; }; layout(set = 1, binding = 2) buffer Y { float y[]; };
    void main() { uint i = gl_GlobalInvocationID.x; y[i] += SIGN * a * x[i]; }";

fn desk(name: &str, source: &str) -> Desk {
    let desk = Desk::new();
    desk.compile(name, source);
    desk
}

pub fn npy(dtype: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{:<117}\n", format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

#[test]
fn lists_are_typed_by_the_shader_and_what_it_writes_is_printed() {
    let text = desk("s.comp", SAXPY).text("run s.spv -g 2 -p -2 -b X=1,2,3,4.5 -b 1.2=zeros:4 --spec SIGN=-1");
    assert_eq!(text, "Y (binding 1.2)\n  y = 2.0, 4.0, 6.0, 9.0\n");
}

#[test]
fn members_are_filled_in_order_around_their_padding() {
    let source = "struct Pair { int key; vec2 at; }; layout(binding = 0) buffer B { uint count; Pair pairs[]; };
        void main() { count = pairs.length(); pairs[1].at = pairs[0].at.yx * pairs[0].key; }";
    let text = desk("s.comp", source).text("run s.spv -b 0=0,-2,1,2,7,0,0");
    assert_eq!(text, "B (binding 0.0)\n  count = 2\n  pairs = -2, 1.0, 2.0, 7, -4.0, -2.0\n");
}

#[test]
fn files_are_read_as_numpy_saves_them_and_saved_likewise() {
    let desk = desk("s.comp", SAXPY);
    desk.write("x.npy", &npy(">f8", true, "(2, 3)", &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0].map(f64::to_be_bytes).concat()));
    desk.write("y.npy", &npy("<i8", false, "(3, 2)", &[10i64; 6].map(i64::to_le_bytes).concat()));
    desk.write("push.bin", &1f32.to_le_bytes());
    assert_eq!(desk.text("run s.spv -g 3 -p push.bin -b X=x.npy -b Y=y.npy -s Y=out.npy -s Y=out.bin"), "");

    let expected = [11.0, 12.0, 13.0, 14.0, 15.0, 16.0].map(f32::to_le_bytes).concat();
    assert!(desk.holds("out.bin", &expected));
    let saved = std::fs::read(desk.path("out.npy")).unwrap();
    assert!(saved.ends_with(&expected));
    assert_mentions(&String::from_utf8_lossy(&saved), &["<f4", "(3, 2"]);
}

#[test]
fn a_fault_names_its_line_and_saves_nothing_unless_it_is_allowed() {
    let desk = desk("s.comp", SAXPY);
    let arguments = "run s.spv -p 1 -b X=1 -b Y=1,2 -s Y=out.bin";
    assert_mentions(
        &desk.run(arguments, 1),
        &["error: s.spv: in.comp:5: access out of bounds", "X (binding 0.0)", "[1, 0, 0]"],
    );
    assert!(!desk.path("out.bin").exists());
    assert_mentions(&desk.run(&format!("{arguments} --allow bounds,undefined"), 0), &["notice: s.spv: in.comp:5"]);
}

#[test]
fn bad_data_is_an_error_that_names_it() {
    let desk = desk("s.comp", SAXPY);
    desk.write("short.npy", &npy("<f4", false, "(1000000000000,)", &[0; 4]));
    for (arguments, mentions) in [
        ("-b X=1,2 -b Y=1,2", &["--push"][..]),
        ("-p 1,2", &["--push", "has 1 values, and this has 2"]),
        ("-p 1 -b Z=1", &["--buffer Z", "X (binding 0.0), Y (binding 1.2)"]),
        ("-p 1 -b X=1,two", &["--buffer X=1,two", "value 2", "expected a number"]),
        ("-p 1 -b X=absent.npy", &["absent.npy: cannot read"]),
        ("-p 1 -b X=short.npy", &["short.npy", "cut short"]),
        ("-p 1 -b X=zeros:99999999999", &["4 GiB"]),
        ("-p 1 -b X=1 -b X=2", &["given already"]),
        ("-p 1 -b X=1,2", &["nothing is bound to Y"]),
        ("-e other", &["no entry point other, only main"]),
    ] {
        assert_mentions(&desk.run(&format!("run s.spv {arguments}"), 1), mentions);
    }
}

#[test]
fn patches_take_their_vertices_in_turn_and_meshes_take_a_payload() {
    let source = "layout(vertices = 1) out; layout(location = 0) patch out float last;
        void main() { last = gl_in[gl_PatchVerticesIn - 1].gl_PointSize; }";
    assert_eq!(
        desk("s.tesc", source).text("run s.spv --invocations 2 --patch-vertices 2 --input PointSize=1,2,3,4"),
        "patch 0\n  location 0 = 2.0\nvertex 0 of patch 0\npatch 1\n  location 0 = 4.0\nvertex 0 of patch 1\n"
    );
    let source = "#extension GL_NV_mesh_shader : require
        layout(points, max_vertices = 1, max_primitives = 1) out; taskNV in Task { uint a, b; };
        layout(location = 0) out uint sum[]; void main() { sum[0] = a + b; }";
    let desk = desk("s.mesh", source);
    assert_eq!(desk.text("run s.spv --input payload=3,4"), "workgroup 0\nvertex 0 of workgroup 0\n  location 0 = 7\n");
    assert_mentions(&desk.run("run s.spv", 1), &["--input payload="]);
}

#[test]
fn a_fragment_shader_takes_inputs_and_images_and_may_print() {
    let source = r#"#extension GL_EXT_debug_printf : require
        layout(binding = 0) uniform sampler2D picture; layout(location = 0) in vec2 uv; layout(location = 0) out vec2 colour;
        void main() { if (uv.x > 1) discard; debugPrintfEXT("at %v2f: 100%%", uv); colour = textureLod(picture, uv, 0).ra; }"#;
    let desk = desk("s.frag", source);
    desk.write("p.npy", &npy("|u1", false, "(2, 3)", &[1, 2, 3, 4, 5, 6]));
    let text = desk.text("run s.spv --invocations 2 --input 0=0.5,0.75,2,0 -b picture=p.npy");
    assert_eq!(text, "at 0.5, 0.75: 100%\ninvocation 0\n  location 0 = 5.0, 1.0\ninvocation 1 is discarded\n");
}
