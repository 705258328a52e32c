//! `cargo run -p build-script-example`. Planish is not linked into this program.

/// `shaders/scale.spv`, as `build.rs` has optimised it.
static SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/scale.spv"));

fn main() {
    println!("The optimised shader has {} bytes.", SHADER.len());
}

#[test]
fn the_shader_is_valid_and_specialised() {
    let words = planish_testkit::to_words(SHADER);
    planish_testkit::validate(&words).unwrap();
    let text = planish_testkit::disassemble(&words).unwrap();
    assert!(text.contains("OpFMul") && !text.contains("FClamp") && !text.contains("OpFunctionCall"), "{text}");
}
