use planish_ir::analysis::{Across, Divergence, Position, Uniformity};
use planish_ir::{FunctionId, Module, Op, Structure};

use crate::{module, named};

const BARRIER: &str = "ControlBarrier 2u32 2u32 0u32";

/// In `code`, `%same` and `%all` are uniform, and `%lane` and `%some` are not.
fn kernel(code: &str) -> Module {
    let text = format!(
        r#"EntryPoint GLCompute @main "main"
        @Data = TypeStruct u32 [Block] [member 0 Offset 0]
        @push: ptr<PushConstant, @Data> = Variable PushConstant
        @input: ptr<StorageBuffer, @Data> = Variable StorageBuffer [Binding 0] [NonWritable]
        @output: ptr<StorageBuffer, @Data> = Variable StorageBuffer [Binding 1]
        @lane: ptr<Input, u32> = Variable Input [BuiltIn LocalInvocationIndex]
        @group: ptr<Input, vec3<u32>> = Variable Input [BuiltIn WorkgroupId]
        @shared: ptr<Workgroup, u32> = Variable Workgroup
        @table: ptr<Private, u32> = Variable Private 3u32
        @state: ptr<Private, u32> = Variable Private 3u32
        fn @main() {{
            %pushed: ptr<PushConstant, u32> = AccessChain @push 0u32
            %same: u32 = Load %pushed; %all: bool = IEqual %same 0u32
            %lane: u32 = Load @lane [named]; %some: bool = IEqual %lane 0u32
            {code}
            Return
        }}
        fn @twice(%n: u32) -> u32 {{ %own: u32 = Load @lane; %r: u32 = IAdd %n %n; ReturnValue %r }}
        fn @own() -> u32 {{ %r: u32 = Load @lane; ReturnValue %r }}
        fn @fill(%p: ptr<Function, u32>) {{ %r: u32 = Load @lane; Store %p %r; Store @state %r; Return }}
        fn @wait(%c: bool) {{ If %c {{ MemoryBarrier 2u32 0u32; Exit }} else {{ Exit }}; Return }}
        fn @imported() -> u32"#
    );
    module(&text.replace("BARRIER", BARRIER))
}

/// Whether `%x` is uniform.
fn is_uniform(code: &str) -> bool {
    let module = kernel(code);
    Uniformity::of_module(&module, Across::Workgroup, &[])[FunctionId::FIRST].is_uniform(named(&module, "x").at)
}

/// That of control at the first instruction with this opcode.
fn divergence_at(module: &Module, op: Op) -> Option<Divergence> {
    let uniformities = Uniformity::of_module(module, Across::Workgroup, &[]);
    let first = |function: FunctionId| Some((function, module.functions[function].body.find_all(op).next()?));
    let (function, at) = module.functions.keys().find_map(first).unwrap();
    uniformities[function].control_divergence(at)
}

#[test]
fn sources() {
    for (code, expected) in [
        ("%x: u32 = IMul %same 3u32 [named]", true),
        ("%x: u32 = IMul %same %lane [named]", false),
        ("%x: @Data = Load @input [named]", true),
        ("%x: @Data = Load @output [named]", false),
        ("%x: vec3<u32> = Load @group [named]", true),
        ("%x: u32 = Load @shared [named]", false),
        ("%x: u32 = Load @table [named]", true),
        ("%x: u32 = Load @state [named]", false),
        ("%x: u32 = AtomicIAdd @shared 2u32 0u32 1u32 [named]", false),
        ("%x: bool = GroupNonUniformElect 3u32 [named]", false),
    ] {
        assert_eq!(is_uniform(code), expected, "{code}");
    }
}

#[test]
fn results_and_parameters() {
    for (condition, expected) in [("%all", true), ("%some", false)] {
        for code in [
            "%x: u32 [named] = If C { Exit (1u32) } else { Exit (2u32) }",
            "%x: u32 [named] = Block ^b { If C { Exit ^b (1u32) } else { Exit }; Exit (2u32) }",
            "%v: u32 = Select C 1u32 2u32
             %x: u32 [named] = Block ^b { If %all { Exit ^b (%v) } else { Exit }; Exit (2u32) }",
            "%x: u32 [named] = Loop ^l (%i: u32 = 0u32) {
                 If %all { Exit ^l (%i) } else { Exit }
                 If C { Return } else { Exit }
                 %n: u32 = IAdd %i 1u32; Next (%n)
             }",
            "%v: u32 = Select C 1u32 2u32; Loop (%x: u32 [named] = 0u32) { Next (%v) }",
            "%v: u32 = Select C 1u32 2u32
             Switch %v { Case 1 { Fallthrough (1u32) } Case default (%x: u32 [named] = 0u32) { Exit } }",
        ] {
            let code = code.replace(" C ", &format!(" {condition} "));
            assert_eq!(is_uniform(&code), expected, "{code}");
        }
    }
}

#[test]
fn those_still_in_a_loop_agree_on_its_counter() {
    assert!(is_uniform(
        "Loop ^l (%x: u32 [named] = %same) { If %some { Exit ^l } else { Exit }; %n: u32 = IAdd %x 1u32; Next (%n) }"
    ));
}

#[test]
fn variables() {
    for (write, expected) in [
        ("Store %p %same", true),
        ("%q: ptr<Function, u32> = AccessChain %v %lane; %read: u32 = Load %q", true),
        ("Store %p %lane", false),
        ("%q: ptr<Function, u32> = AccessChain %v %lane; Store %q 1u32", false),
        ("If %some { Store %p 1u32; Exit } else { Exit }", false),
        ("FunctionCall @fill %p", false),
        ("CopyMemory %p @shared", false),
    ] {
        let code = format!(
            "%v: ptr<Function, array<u32, 4>> = Variable Function; %p: ptr<Function, u32> = AccessChain %v 0u32
             {write}
             %x: u32 = Load %p [named]"
        );
        assert_eq!(is_uniform(&code), expected, "{write}");
    }
}

#[test]
fn calls() {
    assert!(is_uniform("%other: u32 = FunctionCall @twice %lane; %x: u32 = FunctionCall @twice %same [named]"));
    assert!(!is_uniform("%x: u32 = FunctionCall @twice %lane [named]"));
    assert!(!is_uniform("%x: u32 = FunctionCall @own [named]"));
    assert!(!is_uniform("%x: u32 = FunctionCall @imported [named]"));
    for (code, diverges) in [
        ("FunctionCall @wait %all", false),
        ("FunctionCall @wait %some", true),
        ("If %some { FunctionCall @wait true; Exit } else { Exit }", true),
    ] {
        assert_eq!(divergence_at(&kernel(code), Op::MemoryBarrier).is_some(), diverges, "{code}");
    }
}

#[test]
fn control() {
    for (code, diverges) in [
        ("If %all { BARRIER; Exit } else { Exit }", false),
        ("If %some { Exit } else { BARRIER; Exit }", true),
        ("If %some { Exit } else { Exit }; BARRIER", false),
        ("If %some { Unreachable } else { Exit }; BARRIER", false),
        ("If %some { Return } else { Exit }; BARRIER", true),
        ("Block ^b { If %some { Exit ^b } else { Exit }; BARRIER; Exit }", true),
        ("Block ^b { If %some { Exit ^b } else { Exit }; Exit }; BARRIER", false),
        ("Block ^b { If %some { Exit ^b } else { Exit }; Return }; BARRIER", true),
        ("Block ^b { If %some { Exit ^b } else { Return }; Unreachable }; BARRIER", true),
        ("Loop ^l () { BARRIER; If %some { Exit ^l } else { Exit }; Next }", true),
        ("Loop ^l () { If %some { Exit ^l } else { Exit }; Next }; BARRIER", false),
        ("Switch %lane { Case 1 { Exit } Case default { BARRIER; Exit } }", true),
        (
            "Switch ^s %same { Case 1 { If %some { Exit ^s } else { Exit }; Fallthrough } Case default { BARRIER; Exit } }",
            true,
        ),
    ] {
        assert_eq!(divergence_at(&kernel(code), Op::ControlBarrier).is_some(), diverges, "{code}");
    }
}

#[test]
fn a_divergence_names_its_source_and_its_first_branch() {
    let module = kernel("If %some { If %all { BARRIER; Exit } else { Exit }; Exit } else { Exit }");
    let branch = Position {
        function: FunctionId::FIRST,
        at: module.functions[FunctionId::FIRST].body.find_all(Op::If).next().unwrap(),
    };
    let expected = Divergence { source: named(&module, "lane"), branch: Some(branch) };
    assert_eq!(divergence_at(&module, Op::ControlBarrier), Some(expected));
}

#[test]
fn a_load_may_be_vouched_for() {
    let module = kernel("%x: u32 = Load @shared [named]");
    let load = named(&module, "x");
    assert!(Uniformity::of_module(&module, Across::Workgroup, &[load])[FunctionId::FIRST].is_uniform(load.at));
}

#[test]
fn one_function_across_a_command() {
    for (code, expected) in [
        ("%x: u32 = IMul %same 3u32 [named]", true),
        ("%x: vec3<u32> = Load @group [named]", false),
        ("%x: u32 = Load @table [named]", false),
        ("%x: u32 = FunctionCall @own [named]", false),
    ] {
        let module = kernel(code);
        let view = module.view(FunctionId::FIRST);
        let uniformity = Uniformity::of_function(view, &Structure::of(view.body), Across::Command);
        assert_eq!(uniformity.is_uniform(named(&module, "x").at), expected, "{code}");
    }
    let module = module("fn @f(%n: u32) { %x: u32 = IAdd %n 1u32 [named]\n Return }");
    let view = module.view(FunctionId::FIRST);
    let uniformity = Uniformity::of_function(view, &Structure::of(view.body), Across::Command);
    assert!(!uniformity.is_uniform(named(&module, "x").at));
}
