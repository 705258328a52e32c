//! Importing a function of one module into another.

use planish_ir::text::{parse, print, print_function};
use planish_ir::{FunctionId, Op, verify};
use planish_spec::Capability;

const LIBRARY: &str = r#"
    Capability Shader
    Capability Int64
    @Pair = TypeStruct u32 u64 [MemberName 0 "low"]
    @count: ptr<Private, u32> = Variable Private 7u32 [RelaxedPrecision]
    @unused: ptr<Private, f32> = Variable Private
    fn @other() { Store @unused 1.0f32; Return }
    fn @wanted(%x: u32) -> @Pair {
        %y: u32 = FunctionCall @callee %x
        %pair: @Pair = CompositeConstruct %y 5u64
        ReturnValue %pair
    }
    fn @callee(%x: u32) -> u32 {
        %n: u32 = Load @count
        %sum: u32 = IAdd %n %x [NoUnsignedWrap]
        ReturnValue %sum
    }
"#;

const PROGRAM: &str = r#"
    Capability Shader
    EntryPoint GLCompute @main "main"
    fn @main() -> u32 { ReturnValue 7u32 }
"#;

#[test]
fn a_function_brings_all_that_it_uses_and_no_more() {
    let (library, mut program) = (parse(LIBRARY).unwrap(), parse(PROGRAM).unwrap());
    let [wanted, callee] = [1, 2].map(FunctionId::from_u32);
    assert_eq!(program.import(&library, wanted), Ok(wanted));
    verify(&program).unwrap();
    for function in [wanted, callee] {
        assert_eq!(print_function(&program, function), print_function(&library, function));
    }
    let text = print(&program);
    for line in print(&library).lines().filter(|line| line.starts_with("@Pair") || line.starts_with("@count")) {
        assert!(text.contains(line), "{line} is not in\n{text}");
    }
    assert!(!text.contains("@unused") && !text.contains("@other"), "{text}");
    assert!(program.has_capability(Capability::Int64));
    assert_eq!(program.directives.find_all(Op::Capability).len(), 2);
    let sevens = program.globals.iter().filter(|&global| program.globals.as_int(global) == Some(7));
    assert_eq!(sevens.count(), 1);
}

#[test]
fn a_function_that_was_written_under_other_rules_is_refused() {
    let headers = [
        ("version 1.6", "a newer version of SPIR-V, 1.6"),
        ("MemoryModel Logical Vulkan", "another memory or addressing model"),
        ("EntryPoint GLCompute @other \"main\"\nExecutionMode @other DenormFlushToZero 32", "a float mode"),
    ];
    for (header, cause) in headers {
        let (library, mut program) = (parse(&format!("{header}\n{LIBRARY}")).unwrap(), parse(PROGRAM).unwrap());
        let error = program.import(&library, FunctionId::FIRST).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(print(&program), print(&parse(PROGRAM).unwrap()));
    }
}
