//! The text form of the IR, on modules that come straight from WGSL.

use planish_ir::text::{parse, print};
use planish_naga::{Language, Source};

fn imported(wgsl: &str) -> String {
    let source = Source::parse(wgsl.as_bytes(), Language::Wgsl, "test.wgsl").unwrap();
    let text = print(&source.import(true).unwrap().0);
    assert!(text.contains("Foreign"), "{text}");
    text
}

fn reprinted(text: &str) -> String {
    print(&parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

#[test]
fn imported_shaders_print_and_parse_back() {
    for wgsl in [include_str!("../shaders/arithmetic.wgsl"), include_str!("../shaders/workgroup.wgsl")] {
        let text = imported(wgsl);
        assert_eq!(reprinted(&text), text);
    }
}

/// Each type of texture or sampler is imported as a `TypeSampler` of its own, and the parser makes them one.
#[test]
fn operations_on_textures_parse_back() {
    let text = imported(include_str!("../shaders/stages.wgsl"));
    let operations = |text: &str| -> Vec<String> {
        text.lines().filter_map(|line| Some(line.split_once("Foreign")?.1.to_owned())).collect()
    };
    assert_eq!(operations(&reprinted(&text)), operations(&text));
}
