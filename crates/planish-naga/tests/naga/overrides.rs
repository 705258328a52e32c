//! Overrides stay, unless they are given values.

use planish::shader::{Shader, Text};
use planish::{Notice, Options, Spec};

use crate::{assert_mentions, kernel, optimized, options, parse, refusal, run, spirv_of, write};

const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@id(0) override enabled = true;
override gain: f32;
@id(7) override size = 4u;
override double = size * 2u;
override unused = 1i;
var<private> scale = vec2(gain, 2.0);
var<workgroup> row: array<u32, size + 1u>;

@compute @workgroup_size(size)
fn main(@builtin(local_invocation_index) id: u32) {
    var start = double + 1u;
    start += id;
    row[id + 1u] = start;
    workgroupBarrier();
    if enabled { data[id] = row[id] + u32(scale.x * scale.y) + 100u / size; }
}";

/// With `gain` as 1.5 and `size` as 2.
const RESULT: [u32; 4] = [53, 58, 0, 0];
const GAIN: (u32, u64) = (1, 1.5f32.to_bits() as u64);

fn given(specs: &[&str]) -> Options {
    options(|it| it.specs = specs.iter().map(|spec| spec.parse::<Spec>().unwrap()).collect())
}

#[test]
fn they_come_through_as_wgsl() {
    let code = optimized(SHADER);
    let parts = [
        "@id(0) override enabled: bool = true;",
        "override gain: f32;",
        "override double: u32 = size * 2u;",
        "override unused",
    ];
    assert_mentions(&code, &parts);
    assert_mentions(&code, &["@workgroup_size(size)", "array<u32, (size + 1u)>"]);
    assert_eq!(run(&spirv_of(&code), &[GAIN, (7, 2)], &[0; 4]), RESULT);
}

#[test]
fn they_become_specialisation_constants_and_back() {
    let words = parse(SHADER).optimize_to_spirv(&Options::default(), &mut |_| {}).unwrap().words;
    planish_testkit::validate(&words).unwrap();
    let constants = planish::spec_constants(&words).unwrap();
    let listed: Vec<_> = constants.all().iter().map(|it| (it.id, it.name.as_deref().unwrap(), it.default)).collect();
    assert_eq!(listed, [(0, "enabled", 1), (1, "gain", 0), (7, "size", 4)]);
    assert_eq!(run(&words, &[GAIN, (7, 2)], &[0; 4]), RESULT);
    assert_eq!(run(&words, &[(0, 0)], &[0; 4]), [0; 4]);

    let code = write(Shader::from_spirv(words), Text::Wgsl, &Options::default());
    assert_mentions(&code, &["@id(7) override size: u32 = 4u;", "@workgroup_size(size)"]);
    assert_eq!(run(&spirv_of(&code), &[GAIN, (7, 2)], &[0; 4]), RESULT);
}

#[test]
fn each_entry_point_has_a_size_of_its_own() {
    let words = spirv_of(&format!("{SHADER} @compute @workgroup_size(3, max(unused, 2)) fn other() {{}}"));
    planish_testkit::validate(&words).unwrap();
    assert_eq!(planish::print(&words).unwrap().matches("LocalSizeId").count(), 2);
}

#[test]
fn a_value_is_given_by_name_or_by_id() {
    for spec in ["size=2", "7=2"] {
        let code = write(parse(SHADER), Text::Wgsl, &given(&[spec, "enabled=true"]));
        assert_mentions(&code, &["override gain: f32;", "override double: u32 = 4u;", "@workgroup_size(2)", "+ 50u"]);
        assert!(!code.contains("override size") && !code.contains("enabled") && !code.contains("if "), "{code}");
        assert_eq!(run(&spirv_of(&code), &[(0, GAIN.1)], &[0; 4]), RESULT);

        let words = parse(SHADER).optimize_to_spirv(&given(&[spec]), &mut |_| {}).unwrap().words;
        assert_eq!(run(&words, &[GAIN], &[0; 4]), RESULT);
    }
    let words = parse(SHADER).optimize_to_spirv(&given(&["double=10", "gain=0"]), &mut |_| {}).unwrap().words;
    assert_eq!(run(&words, &[], &[0; 4]), [25, 36, 37, 38]);
}

#[test]
fn a_wrong_value_is_an_error() {
    let error =
        |spec| parse(SHADER).optimize_to_text(Text::Wgsl, &given(&[spec]), &mut |_| {}).unwrap_err().to_string();
    assert_mentions(&error("speed=1"), &["`speed`", "gain"]);
    assert_mentions(&error("size=-1"), &["`size`", "u32"]);
    assert_mentions(&error("size=0"), &["with these values for its overrides"]);
}

#[test]
fn a_language_without_them_takes_their_defaults() {
    assert_mentions(&refusal(parse(SHADER), Text::Msl), &["MSL cannot express overrides", "`gain` has no default"]);
    let output =
        parse(SHADER).optimize_to_text(Text::Hlsl, &given(&["gain=1", "unused=0", "enabled=1"]), &mut |_| {}).unwrap();
    assert_eq!(output.notices, [Notice::DefaultOverrides { names: vec!["size".into(), "double".into()] }]);
    assert_mentions(&output.code, &["[numthreads(4, 1, 1)]"]);
}

/// WGSL refuses to make a pipeline that divides by an override that is zero, even in code that is not reached.
#[test]
fn a_guarded_division_stays_one_that_waits_until_it_runs() {
    let wgsl = kernel("var by = step; if by != 0u { data[0] /= by; }", "override step = 1u;");
    let code = write(parse(&optimized(&wgsl)), Text::Wgsl, &given(&["step=0"]));
    assert_eq!(run(&spirv_of(&code), &[], &[6]), [6]);
}
