//! Optimised shaders compute what WGSL says.

use planish::Options;
use planish::shader::{Shader, Text};

use crate::{kernel, parse, run, spirv_of, variants, write};

/// The shader as SPIR-V: optimised directly, and after each way of making WGSL of it.
fn forms(wgsl: &str) -> Vec<Vec<u32>> {
    let direct = parse(wgsl).optimize_to_spirv(&Options::default(), &mut |_| {}).unwrap().words;
    let mut texts = Vec::from(variants().map(|(options, text)| write(parse(wgsl), text, &options)));
    texts.push(write(Shader::from_spirv(spirv_of(wgsl)), Text::Wgsl, &Options::default()));
    let module = planish::shader::naga::front::wgsl::parse_str(wgsl).unwrap();
    let module = planish::shader::optimize_naga(module, &Options::default()).unwrap();
    assert_eq!(module.notices, []);
    let of_module = Shader::from_naga(module.code).unwrap().into_spirv().unwrap();
    [&direct, &of_module].iter().for_each(|words| planish_testkit::validate(words).unwrap());
    texts.iter().map(|text| spirv_of(text)).chain([direct, of_module]).collect()
}

fn keeps_its_results(wgsl: &str) {
    let (original, forms) = (spirv_of(wgsl), forms(wgsl));
    planish_testkit::validate(&original).unwrap();
    for input in planish_testkit::inputs().iter().flat_map(|memory| memory.buffers.chunks(40).take(6)) {
        let expected = run(&original, &[], input);
        assert_ne!(expected, input);
        for (index, form) in forms.iter().enumerate() {
            assert_eq!(run(form, &[], input), expected, "form {index}");
        }
    }
}

#[test]
fn control_flow() {
    keeps_its_results(include_str!("../shaders/control.wgsl"));
}

#[test]
fn composites_and_pointers() {
    keeps_its_results(include_str!("../shaders/composites.wgsl"));
}

#[test]
fn arithmetic() {
    keeps_its_results(include_str!("../shaders/arithmetic.wgsl"));
}

#[test]
fn workgroup_memory_and_atomics() {
    keeps_its_results(include_str!("../shaders/workgroup.wgsl"));
}

/// Each expression has its value when `a` and `b` are read from memory, and when they turn out to be constants.
#[test]
fn what_spirv_leaves_undefined_has_wgsls_value() {
    const MIN: u32 = 1 << 31;
    let cases = [
        ("a / b", [7, 0], 7),
        ("a % b", [7, 0], 0),
        ("b / b + a", [7, 0], 7),
        ("u32(i32(a) / i32(b))", [MIN, !0], MIN),
        ("u32(i32(a) % i32(b))", [MIN, !0], 0),
        ("(vec2(a) / vec2(b, 1u)).x", [7, 0], 7),
        ("a << b", [3, 33], 6),
        ("a << b", [3, 31], MIN),
        ("u32(i32(a) >> b)", [MIN, 63], !0),
        ("(vec2(a) >> vec2(1u, b)).y", [8, 34], 2),
        ("u32(-f32(a)) + b", [5, 1], 1),
        ("u32(i32(f32(a) * -1e9)) + b", [5, 0], MIN),
        ("clamp(5u, a, b)", [9, 2], 2),
        ("extractBits(0xF0000000u, a, b)", [28, 9], 15),
        ("array(1u, 2u, 3u)[a] + b", [7, 0], 3),
        ("u32(bitcast<f32>(a) > 1.0) + b", [0x7F80_0000, 0], 1),
    ];
    let call = |(index, (_, [a, b], _)): (usize, &(&str, [u32; 2], u32))| {
        format!(
            "data[{0}] = f{index}(data[{0}], data[{1}]); data[{1}] = g{index}({a}u, {b}u);\n",
            2 * index,
            2 * index + 1
        )
    };
    let declare = |(index, (expression, ..)): (usize, &(&str, _, _))| {
        ["f", "g"].map(|name| format!("fn {name}{index}(a: u32, b: u32) -> u32 {{ return {expression}; }}\n")).concat()
    };
    let [calls, functions]: [String; 2] =
        [cases.iter().enumerate().map(call).collect(), cases.iter().enumerate().map(declare).collect()];
    let input: Vec<u32> = cases.iter().flat_map(|case| case.1).collect();
    for form in forms(&kernel(&calls, &functions)) {
        for (case, results) in cases.iter().zip(run(&form, &[], &input).chunks(2)) {
            assert_eq!(results, [case.2; 2], "{}", case.0);
        }
    }
}

#[test]
fn variables_start_as_zero_each_time() {
    let body = "for (var i = 0u; i < 3u; i++) {
        var sum: u32;
        var row: array<u32, 4>;
        row[data[3]] += 1u;
        sum += row[1] + kept + group_wide[i];
        kept += 10u;
        data[i] = sum;
    }";
    for form in forms(&kernel(body, "var<private> kept: u32; var<workgroup> group_wide: array<u32, 3>;")) {
        assert_eq!(run(&form, &[], &[9, 9, 9, 1]), [1, 11, 21, 1]);
    }
}

#[test]
fn spirv_has_wgpus_checks_and_text_has_none() {
    let wgsl =
        kernel("var row: array<u32, 4>; row[data[0]] = 1u; while data[data[1]] != 0u { data[2] += row[3]; }", "");
    let listing = |shader: Shader| {
        planish::print(&shader.optimize_to_spirv(&Options::default(), &mut |_| {}).unwrap().words).unwrap()
    };
    let (checked, unchecked) = (listing(parse(&wgsl)), listing(parse(&wgsl).unchecked()));
    for check in ["UMin", "ArrayLength", "loop_bound"] {
        assert!(checked.contains(check) && !unchecked.contains(check), "{check}\n{checked}\n{unchecked}");
    }
    for text in [Text::Wgsl, Text::Msl, Text::Hlsl, Text::Glsl { entry_point: None }] {
        let code = write(parse(&wgsl), text, &Options::default());
        assert!(!code.contains("min(") && !code.contains("loop_bound"), "{code}");
    }
}
