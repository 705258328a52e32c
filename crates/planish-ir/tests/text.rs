//! The text form: what it prints, what it accepts, and how it refuses.

use planish_ir::text::{parse, print, print_function};
use planish_ir::{Effects, FunctionId, Hazards, Marks, Memory, Op, Value};

/// Every piece of syntax, as the printer spells it.
const EVERYTHING: &str = include_str!("everything.pir");

#[test]
fn a_print_comes_back_the_same() {
    assert_eq!(print(&parse(EVERYTHING).unwrap()), EVERYTHING.replace("\r\n", "\n"));
}

#[test]
fn notes_and_nominal_types_keep_their_meaning() {
    let module = parse(EVERYTHING).unwrap();
    let (globals, main) = (&module.globals, module.view(FunctionId::FIRST));
    assert_eq!(module.entry_points().collect::<Vec<_>>(), [FunctionId::FIRST]);
    assert_eq!(main.marks(Value::local(3)), Marks::NON_UNIFORM);
    assert_eq!(
        globals.summary(module.functions[FunctionId::from_u32(1)].id).unwrap().effects.hazards,
        Hazards::TRAPS | Hazards::HANGS
    );
    assert!(!module.functions[FunctionId::from_u32(2)].is_defined());
    let first_member = |variable| globals.member_type(globals.pointee(main.ty(Value::local(variable))).unwrap(), 0);
    assert_ne!(first_member(1), first_member(2));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = format!("\u{FEFF}{}", EVERYTHING.replace('\n', "\r\n"));
    assert_eq!(print(&parse(&saved).unwrap()), print(&parse(EVERYTHING).unwrap()));
}

#[test]
fn layout_and_local_identifiers_are_free() {
    let module = parse(
        "@V = TypeVector f32, 2  // the same type as vec2<f32>
         fn @f(%flag: bool, %v: @V) -> vec2<f32> {
             %r: @V = If ^pick %flag { Exit ^pick (%v) } else { %w: @V = FMul %v, @V(1f32, 2e0f32); Exit (%w) }
             ReturnValue %r
         }",
    );
    let module = module.unwrap();
    assert!(print(&module).starts_with("version 1.5\n"));
    let expected = "\
fn @f(%0: bool, %1: @V) -> @V {
    %2: @V = If %0 {
        Exit (%1)
    } else {
        %3: @V = FMul %1 @V(1.0f32, 2.0f32)
        Exit (%3)
    }
    ReturnValue %2
}
";
    assert_eq!(print_function(&module, FunctionId::FIRST), expected);
}

#[test]
fn a_foreign_instruction_has_the_effects_and_the_opcode_that_it_states() {
    let text = "\
fn @f(%0: u32) {
    %1: u32 = Foreign 7 like(UMod) hazards(traps) writes(buffer) %0 %0
    %2: u32 = Foreign 8 %1
    %3: f32 = Cast 40
    Return
}
";
    let module = parse(text).unwrap();
    assert_eq!(print_function(&module, FunctionId::FIRST), text);
    let (view, [first, second]) = (module.view(FunctionId::FIRST), [1, 2].map(Value::local));
    assert_eq!(view.effects(first), Effects { writes: Memory::BUFFER, ..Effects::TRAPS });
    assert_eq!(view.literals(first), [7, view.effects(first).to_word(), Op::UMod.0.into()]);
    assert_eq!(view.literals(second), [8, Effects::NONE.to_word(), Op::Nop.0.into()]);
    for global in ["@g: u32 = Foreign 0", "@g: u32 = Cast 0"] {
        assert!(parse(global).unwrap_err().cause.contains("only in a function's body"));
    }
}

#[test]
fn a_named_scalar_constant_is_used_by_its_value_and_keeps_its_name() {
    let declarations = "\
@NOP: u32 = Constant 0u32
@ALSO_ZERO: u32 = Constant 0u32
@YES: bool = ConstantTrue
@LEN: u32 = Constant 4u32
@size: u32 = SpecConstant 4u32
";
    let function = |len: &str, operands: &str| {
        format!("fn @f(%0: array<u32, {len}>) {{\n    %1: u32 = Select {operands} @size\n    Return\n}}\n")
    };
    let module = parse(&format!("{declarations}{}", function("@LEN", "@YES @ALSO_ZERO"))).unwrap();
    let text = print(&module);
    assert_eq!(text, format!("version 1.5\n\n{declarations}\n{}", function("4", "true 0u32")));
    assert_eq!(print(&parse(&text).unwrap()), text);
}

#[test]
fn a_constant_that_is_used_before_its_declaration_goes_by_its_name() {
    let text = "\
version 1.5
ExecutionModeId @main LocalSizeId @X 1u32 1u32

@v: ptr<Private, u32> = Variable Private [DecorateId AlignmentId @ALIGN]
@X: u32 = Constant 64u32
@ALIGN: u32 = Constant 16u32

fn @main() {
    Return
}
";
    assert_eq!(print(&parse(text).unwrap()), text);
}

#[test]
fn errors_give_the_place_and_the_cause() {
    let in_function = |line: &str| format!("fn @f(%x: u32) {{\n{line}\nReturn\n}}");
    for (line, expected) in [
        ("%y: u32 = Frobnicate %x", "line 2, column 11: expected an instruction, found `Frobnicate`"),
        ("%y: u32 = IAdd %x %z", "line 2, column 19: `%z` is not defined before this use"),
        ("%y: u32 = IAdd %x", "line 2, column 18: expected a type or a value, found the end of the line"),
        ("%y: u32 = Not %x %x", "line 2, column 18: it has more operands than the grammar allows"),
        ("%y: u8 = Not 256u8", "line 2, column 14: expected a number that its type can hold, found `256u8`"),
        ("%y: u32 = Load @nowhere", "line 2, column 16: `@nowhere` is not declared"),
        ("%y: ptr<Heap, u32> = Variable", "line 2, column 9: expected a case of StorageClass, found `Heap`"),
        ("If true { Exit }", "line 2, column 17: expected `else`, found the end of the line"),
        ("Block { Exit ^out }", "line 2, column 14: there is no such construct around this"),
        ("Nop [Name \"é\"] §", "line 2, column 16: '§' has no meaning here"),
        ("Nop [Name \"open]", "line 2, column 11: this string has no end"),
        ("Nop [Line %x 1 1]", "line 2, column 17: a note can refer only to globals"),
        ("  %y: f32 = IAdd %x %x", "line 2, column 3: IAdd: its result has the wrong type"),
    ] {
        assert_eq!(parse(&in_function(line)).unwrap_err().to_string(), expected);
    }
    assert_eq!(
        parse("@a = TypeBool\n@a = TypeVoid").unwrap_err().to_string(),
        "line 2, column 1: `@a` is declared twice"
    );
}

#[test]
fn depth_does_not_overflow_the_stack() {
    const DEPTH: usize = 20_000;
    let nested = format!("fn @f() {{ {} {} Return }}", "Block { ".repeat(DEPTH), "Exit } ".repeat(DEPTH));
    assert_eq!(print(&parse(&nested).unwrap()).matches("Block").count(), DEPTH);

    let in_place = format!("fn @f(%x: {}u32{})", "struct<".repeat(DEPTH), ">".repeat(DEPTH));
    assert!(parse(&in_place).unwrap_err().cause.contains("nested too deeply"));

    // Written in place, the last of these would have 2^200 parts.
    let doubling: String = (1..=200).map(|level| format!("@{level} = TypeStruct @{0} @{0}\n", level - 1)).collect();
    let text = print(&parse(&format!("@0 = TypeBool\n{doubling}fn @f(%x: @200)")).unwrap());
    assert_eq!(print(&parse(&text).unwrap()), text);
}

#[test]
fn damaged_text_is_refused_or_comes_back_the_same() {
    let pieces: Vec<&str> = EVERYTHING.split_inclusive([' ', '\n', '<', '(', '[']).collect();
    let mut state = 0x2545_F491_4F6C_DD1Du64;
    let mut pick = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % pieces.len()
    };
    let mut accepted = 0;
    for round in 0..4000 {
        let mut damaged = pieces.clone();
        damaged[pick()] = if round % 4 == 0 { "" } else { pieces[pick()] };
        if let Ok(module) = parse(&damaged.concat()) {
            let text = print(&module);
            assert_eq!(print(&parse(&text).unwrap()), text);
            accepted += 1;
        }
    }
    assert!(accepted > 100, "only {accepted} were accepted");
}

#[test]
fn a_broken_body_can_still_be_printed() {
    let mut module = parse("fn @f(%x: u32) { Block { %y: u32 = Not %x; Exit }; Return }").unwrap();
    let body = &mut module.functions[FunctionId::FIRST].body;
    body.set_values(Value::local(2), &[Value::NONE, Value::local(99)]);
    body[Value::local(4)].op = Op::Nop;
    assert!(print(&module).contains("%1: u32 = Not @? %?\n        Exit\n        Nop\n"));
}
