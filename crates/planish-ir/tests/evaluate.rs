//! Instructions on constants: what they fold to, and when they must not.

use planish_ir::text::{parse, print_function};
use planish_ir::{FunctionId, Value, verify};

/// Evaluates `type = Op operands` in a module with these directives and globals.
fn fold_in(header: &str, instruction: &str) -> Option<String> {
    let (ty, _) = instruction.split_once(" = ").unwrap();
    let mut module = parse(&format!("{header}\nfn @f() -> {ty} {{ %r: {instruction}; ReturnValue %r }}")).unwrap();
    let (body, at) = (&mut module.functions[FunctionId::FIRST].body, Value::local(0));
    let result = module.globals.evaluate(body[at], body.values(at))?;
    body.set_values(at.next(), &[result]);
    verify(&module).unwrap();
    print_function(&module, FunctionId::FIRST)
        .lines()
        .find_map(|line| line.trim().strip_prefix("ReturnValue "))
        .map(String::from)
}

/// Expands `<1, 2>` to a vector of `f32` with those components.
fn vectors(text: &str) -> String {
    let mut pieces = text.split(" <");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| {
        let (numbers, rest) = piece.split_once('>').unwrap();
        let numbers: Vec<String> = numbers.split(", ").map(|x| format!("{:?}f32", x.parse::<f32>().unwrap())).collect();
        format!("{text} vec{}<f32>({}){rest}", numbers.len(), numbers.join(", "))
    })
}

#[test]
fn constants_fold() {
    let matrix = "mat3<vec2<f32>>( <1, 2>, <3, 4>, <5, 6>)";
    for (instruction, expected) in [
        ("i32 = ISub 1u32 3i32", "-2i32"),
        ("vec2<u32> = IAdd vec2<u32>(1u32, 2u32) null<vec2<i32>>", "vec2<u32>(1u32, 2u32)"),
        ("vec2<u32> = BitFieldUExtract vec2<u32>(0xABu32, 0xCDu32) 4u32 4u32", "vec2<u32>(10u32, 12u32)"),
        ("struct<u32, u32> = IAddCarry 0xFFFFFFFFu32 3u32", "struct<u32, u32>(2u32, 1u32)"),
        ("vec2<bool> = FOrdLessThan <1, 3> <2, 2>", "vec2<bool>(true, false)"),
        ("bool = Any vec2<bool>(false, true)", "true"),
        ("bool = All vec2<bool>(false, true)", "false"),
        ("vec2<f32> = Select vec2<bool>(false, true) <1, 2> <3, 4>", " <3, 2>"),
        ("f32 = Select false 1f32 0x7f800000_f32", "0x7f800000_f32"),
        ("f32 = Bitcast 0x7fc00001u32", "0x7fc00001_f32"),
        ("u64 = Bitcast vec2<u32>(1u32, 2u32)", "0x200000001_u64"),
        ("vec2<i32> = Bitcast -2i64", "vec2<i32>(-2i32, -1i32)"),
        ("f64 = PackDouble2x32 vec2<u32>(0u32, 0x3ff80000u32)", "1.5f64"),
        ("vec2<f32> = VectorTimesScalar <1, 2> 3f32", " <3, 6>"),
        ("f32 = Dot <1, 2, 3> <4, 5, 6>", "32.0f32"),
        ("f32 = Length <3, 4>", "5.0f32"),
        ("f32 = Distance <4, 6> <1, 2>", "5.0f32"),
        ("vec2<f32> = Normalize <3, 4>", " <0.6, 0.8>"),
        ("vec3<f32> = Cross <1, 2, 3> <4, 5, 7>", " <-1, 5, -3>"),
        ("vec2<f32> = Reflect <1, -2> <0, 1>", " <1, 2>"),
        (&format!("vec2<f32> = MatrixTimesVector {matrix} <1, 10, 100>"), " <531, 642>"),
        (&format!("vec3<f32> = VectorTimesMatrix <1, 10> {matrix}"), " <21, 43, 65>"),
        (&format!("mat2<vec3<f32>> = Transpose {matrix}"), "mat2<vec3<f32>>( <1, 3, 5>, <2, 4, 6>)"),
        (
            &format!("mat2<vec2<f32>> = MatrixTimesMatrix {matrix} mat2<vec3<f32>>( <1, 0, 1>, <0, 3, 0>)"),
            "mat2<vec2<f32>>( <6, 8>, <9, 12>)",
        ),
        ("mat3<vec2<f32>> = OuterProduct <1, 2> <1, 3, 5>", "mat3<vec2<f32>>( <1, 2>, <3, 6>, <5, 10>)"),
        ("u32 = PackUnorm4x8 <0, 0.2, 1, 7>", "0xffff3300_u32"),
        ("u32 = PackSnorm2x16 <-3, 0.25>", "0x20008001_u32"),
        ("u32 = PackHalf2x16 <1, -2>", "0xc0003c00_u32"),
        ("vec4<f32> = UnpackSnorm4x8 0x7f008180u32", " <-1, -1, 0, 1>"),
        ("vec2<f32> = UnpackUnorm2x16 0xffff0000u32", " <0, 1>"),
        ("vec2<f32> = UnpackHalf2x16 0xc0003c00u32", " <1, -2>"),
        // Rounding the product first would give zero.
        ("f32 = Fma 4097f32 4097f32 -16785408f32", "1.0f32"),
    ] {
        let expected = vectors(expected).trim().replace("( ", "(");
        assert_eq!(fold_in("", &vectors(instruction)), Some(expected), "{instruction}");
    }
}

#[test]
fn what_is_undefined_or_up_to_the_device_stays() {
    for instruction in [
        "vec2<u32> = UDiv vec2<u32>(1u32, 1u32) vec2<u32>(1u32, 0u32)",
        "vec2<u32> = Not vec2<u32>(1u32, undef<u32>)",
        "bool = IsNan 1f32",
        "bool = FOrdEqual 0x7fc00000_f32 1f32",
        "f32 = FDiv 1f32 0f32",
        "f32 = FMul 1e-20f32 1e-20f32",
        "f32 = FMul 1e-40f32 1e30f32",
        "f32 = Length <1e30, 1>",
        "vec2<f32> = Normalize <0, 0>",
        "u32 = PackHalf2x16 <1e-6, 1>",
        "f32 = FConvert 0.1f64 [FPRoundingMode RTZ]",
        "f32 = DPdx 1f32",
    ] {
        assert_eq!(fold_in("", &vectors(instruction)), None, "{instruction}");
    }
}

#[test]
fn a_type_that_is_only_for_storage_gets_no_constant() {
    assert_eq!(fold_in("", "f16 = FConvert 1.5f32"), None);
    assert_eq!(fold_in("Capability Float16", "f16 = FConvert 1.5f32").as_deref(), Some("1.5f16"));
}

#[test]
fn float_modes_limit_folding() {
    // An instruction, and whether it folds when floats are strict and when they are frozen.
    for (instruction, if_strict, if_frozen) in [
        ("u32 = IAdd 1u32 2u32", true, true),
        ("u32 = Bitcast 1f32", true, true),
        ("f32 = FAdd 0.1f32 0.2f32", true, false),
        ("f32 = ConvertUToF 3u32", true, false),
        ("f32 = FMin 0f32 1f32", true, false),
        ("f32 = FMin 0f32 -0f32", false, false),
        ("f32 = FDiv 1f32 3f32", false, false),
        ("f32 = Fma 1f32 2f32 3f32", false, false),
        ("f32 = Sin 1f32", false, false),
        ("f32 = Dot <1, 2> <3, 4>", false, false),
        ("u32 = PackHalf2x16 <1, 2>", false, false),
    ] {
        let folds = |header: &str, notes: &str| fold_in(header, &(vectors(instruction) + notes)).is_some();
        assert!(folds("", ""), "{instruction}");
        assert_eq!(folds("", " [NoContraction]"), if_strict, "{instruction}");
        assert_eq!(folds("ExecutionMode @f SignedZeroInfNanPreserve 32", ""), if_strict, "{instruction}");
        assert_eq!(folds("ExecutionMode @f RoundingModeRTZ 32", ""), if_frozen, "{instruction}");
    }
}
