//! Each rule of the verifier, broken once. Parsing verifies, so most cases are text.

use planish_ir::text::parse;
use planish_ir::{Code, FunctionId, Globals, Inst, Module, Notes, Op, Site, Value, check_global, verify};
use planish_spec::binary::Version;

const GLOBALS: &str = "
    @n: u32 = SpecConstant 3u32
    @bf16 = TypeFloat 16 BFloat16KHR
    @long = TypeVectorIdEXT f32 @n
    @tile = TypeCooperativeMatrixKHR f32 3u32 16u32 16u32 2u32
    @raw = TypeUntypedPointerKHR StorageBuffer
    fn @callee(%x: u32) -> u32 { ReturnValue %x }";

const PARAMS: &str = "%c: bool, %u: u32, %i: i32, %f: f32, %v: vec2<f32>, %m: mat3<vec2<f32>>, %b: @bf16, %l: @long,
    %t: @tile, %raw: @raw, %a: array<u32, @n>, %p: ptr<Function, struct<u32, f32>>";

fn with_body(code: &str) -> Result<Module, String> {
    parse(&format!("{GLOBALS}\nfn @f({PARAMS}) {{\n{code}\nReturn\n}}")).map_err(|error| error.cause)
}

fn assert_refused(outcome: Result<Module, String>, code: &str, expected: &str) {
    let cause = outcome.err().unwrap_or_else(|| panic!("accepted: {code}"));
    assert!(cause.contains(expected), "{code}: {cause}");
}

#[test]
fn unusual_but_valid_instructions_pass() {
    for code in [
        "%r: i32 = IAdd %u %i",
        "%r: u32 = ShiftLeftLogical %i 1u8",
        "%r: bool = ULessThan %i %u",
        "%r: f16 = FConvert %b",
        "%r: u16 = Bitcast %b",
        "%r: u64 = Bitcast %v",
        "%r: @long = VectorTimesScalar %l %f",
        "%r: f32 = CompositeExtract %l 7",
        "%r: @tile = FAdd %t %t",
        "%r: @tile = CompositeConstruct %f",
        "%r: @tile = MatrixTimesScalar %t %f",
        "%r: vec2<f32> = Load %raw",
        "%r: u32 = CompositeExtract %a 9",
        "%r: array<u32, @n> = Select %c %a %a",
        "%r: vec3<f32> = VectorShuffle %v %v 3 0xFFFFFFFF 0",
        "%r: vec3<f32> = CompositeConstruct %v %f",
        "%r: vec3<f32> = VectorTimesMatrix %v %m",
        "%r: mat2<vec3<f32>> = Transpose %m",
        "CopyMemory %p %raw",
        "%r: ptr<Function, void> = Variable Function",
    ] {
        assert_eq!(with_body(code).err(), None, "{code}");
    }
}

#[test]
fn ill_typed_instructions_fail() {
    for (code, expected) in [
        ("%r: u32 = IAdd %u 1u64", "an operand has the wrong type"),
        ("%r: u32 = IAdd %u u32", "not a value"),
        ("%r: u32 = CopyObject @callee", "not a value"),
        ("%r: 1u32 = CopyObject %u", "result type is not valid"),
        ("%r: i32 = UDiv %i %i", "its result has the wrong type"),
        ("%r: u32 = UConvert %i", "does not change the width"),
        ("%r: f32 = FAdd %f %t", "an operand has the wrong type"),
        ("%r: f32 = FClamp %f %f %v", "an operand has the wrong type"),
        ("%r: bool = FOrdEqual %v %v", "an operand has the wrong type"),
        ("%r: bool = Any %c", "an operand has the wrong type"),
        ("%r: u32 = BitFieldUExtract %u %f %u", "not a scalar integer"),
        ("%r: u32 = Bitcast %v", "changes the number of bits"),
        ("%r: f32 = Select vec2<bool>(true, true) %f %f", "its condition has the wrong type"),
        ("%r: u32 = Load %p", "points to another type"),
        ("Store %u %u", "not a pointer"),
        ("%r: ptr<Function, u32> = AccessChain %p @n", "not a constant"),
        ("%r: ptr<Function, u32> = AccessChain %p 2u32", "names no member"),
        ("%r: ptr<Function, u32> = AccessChain %p 1u32", "does not point to the type"),
        ("%r: ptr<Private, u32> = AccessChain %p 0u32", "storage class"),
        ("%r: f32 = CompositeExtract %m 3 0", "out of range"),
        ("%r: vec2<f32> = CompositeInsert %u %v 0", "an operand has the wrong type"),
        ("%r: vec4<f32> = CompositeConstruct %v %f", "wrong number of members"),
        ("%r: struct<u32, f32> = CompositeConstruct %u %u", "a member has the wrong type"),
        ("%r: vec2<f32> = VectorShuffle %v %v 0 4", "out of range"),
        ("%r: vec2<f32> = MatrixTimesVector %m %v", "sizes do not agree"),
        ("%r: ptr<Function, u32> = Variable Function %u", "no initialiser"),
        ("%r: ptr<Private, u32> = Variable Private", "Function storage"),
        ("%r: u32 = Constant 1", "cannot stand in a function"),
    ] {
        assert_refused(with_body(code), code, expected);
    }
}

#[test]
fn broken_control_flow_fails() {
    for (code, expected) in [
        ("Block { }", "does not end in a terminator"),
        ("Unreachable", "follows a terminator"),
        ("If %u { Exit } else { Exit }", "not a boolean"),
        ("If ^a %c { Block { Exit ^a }; Exit } else { Exit }", "only from the end of its own arms"),
        ("Block ^a { Exit }; Block { Exit ^a }", "not within the construct"),
        ("Loop ^a { Block { Next ^a }; Exit }", "a loop's own region"),
        ("Block { Fallthrough }", "a case's own region"),
        ("Switch %u { Case default { Fallthrough } }", "last case falls through"),
        ("Switch %u { Case 1 { Exit } }", "exactly one default"),
        ("Switch %u { }", "must start with a Case"),
        ("Switch %f { Case default { Exit } }", "not a scalar integer"),
        ("Switch 1u64 { Case default 1u32 { Exit } }", "as wide as"),
        ("Block { %x: u32 = Not %u; Exit }; %y: u32 = Not %x", "not in scope"),
        ("If %c { %x: u32 = Not %u; Exit } else { %y: u32 = Not %x; Exit }", "not in scope"),
        ("Switch %u { Case 1 { %x: u32 = Not %u; Exit } Case default (%y: u32 = %x) { Exit } }", "not in scope"),
        ("%r: u32 = Block { Exit }", "wrong number of values"),
        ("Loop (%x: u32 = %i) { Exit }", "a value of the wrong type"),
        ("Loop (%x: u32 = %u) { Next (%f) }", "a value of the wrong type"),
        ("Switch %u { Case 1 { Fallthrough (%u) } Case default { Exit } }", "wrong number of values"),
        ("%r: u32 = FunctionCall @callee %i", "a value of the wrong type"),
        ("%r: i32 = FunctionCall @callee %u", "returns another type"),
        ("%r: u32 = FunctionCall %u", "not a function"),
        ("Block { ReturnValue %u }", "returns another type"),
    ] {
        assert_refused(with_body(code), code, expected);
    }
}

#[test]
fn broken_globals_fail() {
    for (code, expected) in [
        ("@a = TypeVector f32 0", "no components"),
        ("@a = TypeVector vec2<f32> 2", "not scalars"),
        ("@a = TypeMatrix vec2<u32> 2", "not vectors of floats"),
        ("@a = TypeStruct @a", "before it is declared"),
        ("@a = TypeStruct 1u32", "not a type"),
        ("@a = TypeArray u32 1.0f32", "not a scalar integer"),
        ("@a: u64 = Constant 1", "not as wide as its type"),
        ("@a: u32 = ConstantTrue", "not boolean"),
        ("@a: vec2<u32> = ConstantComposite 1u32", "wrong number of members"),
        ("@a: u32 = SpecConstantOp Not @a", "declared after it"),
        ("@a: u32 = Variable Private", "not a pointer"),
        ("@a = Capability Shader", "does not declare anything"),
        ("ExecutionMode 1u32 OriginUpperLeft", "not a function"),
        ("@s = TypeStruct u32\nStore @s(1u32) 1u32", "a composite"),
        ("fn @f() { Return }\n@a: u32 = SpecConstantOp Not @f", "a function"),
        ("fn @f() -> u32 { Return }", "must return a value"),
        ("fn @f() { Nop }", "does not end in a terminator"),
    ] {
        assert_refused(parse(code).map_err(|error| error.cause), code, expected);
    }
}

/// Text cannot spell these faults, but a pass can make them.
#[test]
fn any_wild_operand_or_changed_marker_is_found() {
    let module = parse(include_str!("everything.pir")).unwrap();
    for (function, body) in module.functions.iter().map(|(id, function)| (id, &function.body)) {
        for at in body.iter() {
            for operand in 0..body.values(at).len() {
                for wild in [Value::NONE, at, Value::local(1 << 20), Value::global(1 << 20)] {
                    let mut broken = module.clone();
                    broken.functions[function].body.values_mut(at)[operand] = wild;
                    assert_eq!(
                        verify(&broken).unwrap_err().site,
                        Site::Local { function: function.as_u32() as usize, index: at.index() }
                    );
                }
            }
            let markers = [Op::Block, Op::If, Op::Else, Op::Loop, Op::Switch, Op::Case, Op::End, Op::Next, Op(0xEEEE)];
            for op in markers.into_iter().filter(|&op| op != body[at].op && body[at].op != Op::Exit) {
                let mut broken = module.clone();
                broken.functions[function].body[at].op = op;
                assert!(verify(&broken).is_err(), "{op} in place of {}", body[at].op);
            }
        }
    }
}

#[test]
fn an_array_with_a_wild_length_is_declared_and_then_found() {
    for wild in [Value::NONE, Value::local(1 << 20), Value::global(1 << 20)] {
        let mut code = Code::default();
        code.push(Inst::untyped(Op::TypeBool), &[], &[]);
        code.push(Inst::untyped(Op::TypeArray), &[Value::global(0), wild], &[]);
        let (globals, _) = Globals::new(Version::NEWEST, &Code::default(), code, Notes::default());
        assert_eq!(check_global(&globals, Value::global(1)), Err("an operand is not a global"));
    }
}

#[test]
fn an_error_names_the_function_the_instruction_and_the_cause() {
    let mut module = parse("fn @f(%x: u32) { %y: u32 = Not %x; Return }").unwrap();
    module.functions[FunctionId::FIRST].body.set_values(Value::local(1), &[]);
    assert_eq!(verify(&module).unwrap_err().to_string(), "function 0, instruction 1 (Not): an operand is missing");
}
