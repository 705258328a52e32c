//! What the text looks like.

use planish::shader::Text;

use crate::{assert_mentions, kernel, optimized, options, parse, write};

const SUM: &str = "
struct Settings { count: u32, scale: f32 }
const UNUSED = 3;
override bias: f32 = 0.5;
@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> values: array<vec2<f32>>;

fn square(x: f32) -> f32 { return x * x; }

@compute @workgroup_size(64, 1, 1)
fn total(@builtin(global_invocation_id) id: vec3<u32>) {
    var sum: f32;
    var index: u32 = 0u;
    let unused = id.y * 7u;
    loop {
        if !(index < settings.count) { break; }
        let point = values[index];
        let x = point.x;
        let distance = sqrt(square(x) + square(point.y));
        if distance > 1.0 { sum = sum + distance; }
        index = index + 1u;
    }
    var factor = 1.0;
    if id.x > 0u { factor = values[id.x - 1u].y; }
    values[id.x].x = values[id.x].x + sum * factor * bias;
}";

#[test]
fn it_reads_like_a_persons() {
    let expected = "\
struct Settings {
    count: u32,
    scale: f32,
}

override bias: f32 = 0.5;

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var<storage, read_write> values: array<vec2f>;

@compute @workgroup_size(64)
fn total(@builtin(global_invocation_id) id: vec3u) {
    let t = settings.count;
    var sum = 0.0;
    for (var index = 0u; index < t; index++) {
        let point = values[index];
        let x = point.x;
        let distance = sqrt(x * x + point.y * point.y);
        sum = select(sum, sum + distance, distance > 1.0);
    }
    var factor = 1.0;
    if id.x > 0u {
        factor = values[id.x - 1u].y;
    }
    values[id.x].x += sum * factor * bias;
}
";
    assert_eq!(optimized(SUM), expected);
}

#[test]
fn minified_text_keeps_only_the_names_of_entry_points_and_overrides() {
    let code = write(parse(SUM), Text::MinifiedWgsl, &options(|it| it.goal = planish::Goal::Size));
    assert_mentions(&code, &["override bias:f32=.5;", "@compute@workgroup_size(64)fn total(", "++){"]);
    assert!(!["\n", "  ", "settings", "count", "Settings", "sum"].iter().any(|it| code.contains(it)), "{code}");
}

#[test]
fn a_short_name_never_takes_that_of_an_override_or_a_keyword() {
    let lets: String = (0..400).map(|i| format!("let v{i} = data[{i}] * a;\n")).collect();
    let stores: String = (0..400).map(|i| format!("data[{i}] = v{i} * v{i} + b;\n")).collect();
    let wgsl = kernel(&(lets + &stores), "override a = 2u; override b = 3u;");
    let code = write(parse(&wgsl), Text::MinifiedWgsl, &options(|it| it.passes = Some(Vec::new())));
    assert!(!code.contains("let a=") && !code.contains("let b=") && !code.contains("let if="));
}

#[test]
fn a_name_gives_way_to_a_built_in_function_that_is_used() {
    let wgsl = kernel(
        "let select = data[0] * 3u; data[1] = select; data[2] = f(select);",
        "fn f(x: u32) -> u32 { if x > 4u { return 7u; } return x; }",
    );
    assert_mentions(&optimized(&wgsl), &["let select_1 = ", "select("]);
}

#[test]
fn a_long_chain_of_operations_is_cut_into_statements() {
    let steps: String = (0..300).map(|i| format!("x = x * data[2] + {i}u; x ^= data[1];\n")).collect();
    let code = optimized(&kernel(&format!("var x = data[0];\n{steps}data[0] = x;"), ""));
    assert!(code.lines().all(|line| line.len() < 250));
}

#[test]
fn a_file_of_functions_keeps_them_all() {
    let wgsl = "var<private> calls: u32;\nfn twice(x: u32) -> u32 { calls++; return x + x * 1u; }\nfn count() -> u32 { return calls; }";
    for text in [Text::Wgsl, Text::MinifiedWgsl] {
        assert_mentions(&write(parse(wgsl), text, &Default::default()), &["fn twice(", "fn count(", "++;"]);
    }
}

#[test]
fn an_entry_point_never_gives_way_to_a_built_in_function() {
    let wgsl = kernel("var x = data[0]; if x > 4u { x = 7u; } data[0] = x;", "").replace("fn main", "fn select");
    let output = parse(&wgsl).optimize_to_text(Text::Wgsl, &Default::default(), &mut |_| {}).unwrap();
    assert_mentions(&output.code, &["fn select(", "if x > 4u {"]);
    assert_mentions(&output.notices[0].to_string(), &["the built-in `select`"]);
}
