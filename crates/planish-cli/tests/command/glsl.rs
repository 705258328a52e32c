//! GLSL comes in through glslang.

use crate::{Desk, assert_mentions};

const SOURCE: &str = include_str!("glsl.comp");

#[test]
fn short_circuits_and_the_order_of_effects_keep_their_meaning() {
    let desk = Desk::new();
    desk.write("a.comp", SOURCE.as_bytes());
    desk.run("opt a.comp -o a.spv", 0);
    let printed = desk.text("run a.spv -b 0=0,0,0,0,0,0");
    assert!(printed.replace([' ', ','], "").contains("0011041"), "{printed}");
}

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let (desk, source) = (Desk::new(), format!("{SOURCE}// Größe\n#define JOINED \\\n    3u\n"));
    desk.write("a.glsl", source.as_bytes());
    let expected = desk.output("opt a.glsl -o -");
    let marked = format!("\u{FEFF}{}", source.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for saved in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        desk.write("a.glsl", &saved);
        assert!(desk.output("opt a.glsl -o -") == expected);
    }
}

#[test]
fn macros_and_includes_are_given_and_any_stage_is_taken() {
    let desk = Desk::new();
    let source = "#version 450
        #extension GL_GOOGLE_include_directive : require
        #include \"near.h\"
        #include \"far.h\"
        layout(points) in; layout(points, max_vertices = NEAR + FAR + GIVEN) out; void main() {}";
    desk.write("shaders/a.geom", source.as_bytes());
    for (name, text) in [
        ("shaders/near.h", "#define NEAR 1\n"),
        ("near.h", "#define NEAR 3\n"),
        ("first/near.h", "#define NEAR 2\n"),
        ("first/far.h", "#define FAR 10\n"),
        ("second/far.h", "#define FAR 20\n"),
    ] {
        desk.write(name, text.as_bytes());
    }
    desk.run("opt shaders/a.geom -I first -Isecond -D GIVEN=100 -o a.spv", 0);
    assert_mentions(&desk.text("print a.spv"), &["OutputVertices 111"]);
}

#[test]
fn an_error_names_the_file_and_the_line_or_says_how_to_get_glslang() {
    let desk = Desk::new();
    desk.write("bad.frag", b"#version 450\nvoid main() { x = 1; }");
    assert_mentions(&desk.run("opt bad.frag -o a.spv", 1), &["bad.frag:2: 'x'"]);
    let without = desk.command("opt bad.frag -o a.spv").env("PATH", desk.path(".")).assert().code(1);
    assert_mentions(&String::from_utf8_lossy(&without.get_output().stderr), &["not on PATH", "glslang-tools"]);
}
