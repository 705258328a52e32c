//! Source files as people save them, and SPIR-V from GLSL.

use planish::Options;
use planish::shader::{Language, Shader, Text};
use planish_testkit::compile_glsl;

use crate::{assert_mentions, kernel, optimized, parse, run, spirv_of, variants, write};

const GLSL: &str = "#version 450
// Größe
#define STEP \\
    3u
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    switch (data[0]) {
        case 0u: data[1] += STEP;
        case 1u: data[1] *= 2u; break;
        default: data[1] = 0u;
    }
    float x = float(data[2]);
    data[2] = uint(inverse(mat2(2.0, x, 0.0, 0.5))[0][1] + 10.0) + uint(isnan(x));
}
";

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let wgsl = kernel("// Größe\nlet größe = data[0];\ndata[1] = größe * größe;", "");
    let results = |bytes: &[u8]| {
        let shader = Shader::parse(bytes, Language::Wgsl, "file").unwrap();
        (shader.clone().into_spirv().unwrap(), write(shader, Text::Wgsl, &Options::default()))
    };
    let marked = format!("\u{FEFF}{}", wgsl.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for saved in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(results(&saved), results(wgsl.as_bytes()));
    }
}

#[test]
fn names_may_be_in_any_script() {
    let shader = |[entry, value, structure, member, constant]: [&str; 5]| {
        format!(
            "struct {structure} {{ {member}: u32 }} override {constant} = 2u;
            @group(0) @binding(0) var<storage, read_write> data: {structure};
            @compute @workgroup_size(1) fn {entry}() {{ let {value} = data.{member}; data.{member} = {value} * {value} + {constant}; }}"
        )
    };
    let (foreign, plain) =
        (["計算", "größe", "Données", "𐰀𐰁", "δ"], ["entry", "value", "Structure", "member", "delta"]);
    for (options, text) in variants() {
        let [code, expected] = [foreign, plain].map(|names| write(parse(&shader(names)), text, &options));
        assert_eq!(foreign.iter().zip(plain).fold(code.clone(), |code, (from, to)| code.replace(from, to)), expected);
        assert_eq!(run(&spirv_of(&code), &[], &[3]), [11]);
    }
    assert_mentions(
        &write(Shader::from_spirv(spirv_of(&shader(foreign))), Text::Wgsl, &Options::default()),
        &["fn 計算(", "override δ"],
    );
}

#[test]
fn an_error_shows_the_file_the_line_and_the_source() {
    let error = |text: &[u8], language| Shader::parse(text, language, "a/b").unwrap_err().to_string();
    assert_mentions(
        &error(b"\xEF\xBB\xBFfn f() {\r\n  let x = y;\r\n}", Language::Wgsl),
        &["a/b:2:11", "let x = y;", "^"],
    );
    assert_mentions(&error(b"\nvar<storage> unbound: u32;", Language::Wgsl), &["a/b:2:1", "^^^"]);
    assert_eq!(error(b"\n// \xE9\n", Language::Wgsl), "line 2 is not UTF-8");
}

#[test]
fn glsl_keeps_its_meaning() {
    let shader = Shader::from_spirv(compile_glsl(GLSL).unwrap());
    let direct = shader.clone().optimize_to_spirv(&Options::default(), &mut |_| {}).unwrap().words;
    let texts = variants().map(|(options, text)| spirv_of(&write(shader.clone(), text, &options)));
    for words in texts.iter().chain([&direct]) {
        assert_eq!(run(words, &[], &[0, 1, 4]), [0, 8, 6]);
        assert_eq!(run(words, &[], &[1, 1, 0]), [1, 2, 10]);
    }
}

#[test]
fn many_early_returns_in_a_row_stay_within_wgsls_limit_on_nesting() {
    let tests: String = (0..300).map(|i| format!("if data[{i}] == x {{ return {i}u; }}\ndata[{i}] = 0u;\n")).collect();
    let wgsl = kernel(
        "data[0] = find(data[1] + 1u); data[1] = 7u;",
        &format!("fn find(x: u32) -> u32 {{ {tests} return x; }}"),
    );
    let input: Vec<u32> = (0..300).collect();
    assert_eq!(run(&spirv_of(&optimized(&wgsl)), &[], &input), run(&spirv_of(&wgsl), &[], &input));
}

#[test]
fn a_module_of_the_ir_gives_what_its_spirv_gives() {
    let words = planish::words_from_bytes(include_bytes!("../../../planish/examples/scale.spv")).unwrap();
    let (of_ir, of_words) = (Shader::from_ir(planish::ir::read(&words).unwrap()), Shader::from_spirv(words));
    let mut specialised = Options::default();
    specialised.specs = vec![planish::Spec::new("CLAMP", true)];
    for options in [Options::default(), specialised] {
        let outputs = |shader: &Shader| {
            let spirv = shader.clone().optimize_to_spirv(&options, &mut |_| {}).unwrap();
            (spirv, write(shader.clone(), Text::Wgsl, &options))
        };
        assert_eq!(outputs(&of_ir), outputs(&of_words));
    }
    planish_testkit::validate(&of_ir.into_spirv().unwrap()).unwrap();
}
