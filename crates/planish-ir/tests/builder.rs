//! The builder, cloning and the index types, seen through the text form.

use planish_ir::text::{parse, print_function};
use planish_ir::{Builder, Code, Editor, FunctionId, Module, Op, Remap, Structure, Value, verify};

const MAIN: FunctionId = FunctionId::FIRST;

fn module(function: &str) -> Module {
    parse(&format!("@out: ptr<Private, u32> = Variable Private\n{function}")).unwrap()
}

#[track_caller]
fn assert_is(module: &Module, expected: &str) {
    verify(module).unwrap();
    assert_eq!(print_function(module, MAIN), print_function(&self::module(expected), MAIN));
}

fn out(module: &Module) -> Value {
    module.globals.iter().find(|&global| module.globals[global].op == Op::Variable).unwrap()
}

#[test]
fn constructs_get_their_terminators_and_the_types_of_their_results() {
    let mut module = module("fn @main(%n: u32) -> u32 { ReturnValue %n }");
    let (out, globals) = (out(&module), &mut module.globals);
    let (zero, one) = (globals.u32_constant(0), globals.u32_constant(1));
    let mut b = Builder::<Code>::default();
    let n = b.param(globals[one].ty);
    let (counting, params) = b.loop_(globals, &[zero]);
    let is_done = b.compare(globals, Op::UGreaterThanEqual, params[0], n);
    b.exit_if(is_done, counting, &params);
    b.switch(params[0]);
    b.case(&[], &[0, 7]);
    b.store(out, n);
    b.case(&[], &[1]);
    b.close();
    let next = b.binary(globals, Op::IAdd, params[0], one);
    b.next(counting, &[next]);
    let results = b.end(globals);
    b.return_(Some(results[0]));
    module.functions[MAIN].body = b.body;
    assert_is(
        &module,
        "fn @main(%n: u32) -> u32 {
            %last: u32 = Loop ^counting (%i: u32 = 0u32) {
                %done: bool = UGreaterThanEqual %i %n
                If %done { Exit ^counting (%i) } else { Exit }
                Switch %i { Case 7 { Store @out %n; Exit } Case default { Exit } }
                %next: u32 = IAdd %i 1u32
                Next (%next)
            }
            ReturnValue %last
        }",
    );
}

#[test]
fn a_cursor_puts_a_construct_round_code_that_is_there() {
    let mut module = module("fn @main(%c: bool) { Store @out 1u32; Store @out 2u32; Return }");
    let body = &mut module.functions[MAIN].body;
    let (condition, stores) = (body.start(), body.find_all(Op::Store).collect::<Vec<Value>>());
    let mut editor = Editor::new(body);
    let mut b = editor.before(stores[0]);
    b.if_(condition);
    b.move_before(stores[1]);
    b.close();
    editor.finish();
    assert_is(&module, "fn @main(%c: bool) { If %c { Store @out 1u32; Exit } else { Exit }; Store @out 2u32; Return }");
}

#[test]
fn a_clone_uses_its_own_values_and_constructs_and_the_same_outer_ones() {
    const WORK: &str = "If %c { %a: u32 = IMul %x %x; Store @out %a; Exit } else { Exit }";
    let mut module = module(&format!("fn @main(%c: bool, %x: u32) {{ {WORK}; Return }}"));
    let source = module.functions[MAIN].body.clone();
    let structure = Structure::of(&source);
    let construct = structure.in_order().next().unwrap();
    let run = construct.opener()..structure.after(&source, construct);
    let mut editor = Editor::new(&mut module.functions[MAIN].body);
    editor.before(run.end).clone_region(&source, run.clone(), &mut Remap::new(run));
    editor.finish();
    assert_is(&module, &format!("fn @main(%c: bool, %x: u32) {{ {WORK}; {}; Return }}", WORK.replace("%a", "%b")));
}

#[test]
#[should_panic(expected = "out of bounds")]
fn a_global_is_no_index_into_a_body() {
    let module = module("fn @main() { Store @out 1u32; Store @out 2u32; Store @out 3u32; Return }");
    assert_ne!(module.functions[MAIN].body[Value::global(0)].op, Op::Store);
}

#[test]
fn a_relaxed_value_has_no_exact_definition() {
    let module = module("fn @main(%x: u32) -> u32 { %y: u32 = IAdd %x 1u32 [RelaxedPrecision]; ReturnValue %y }");
    let view = module.view(MAIN);
    let sum = view.body.after_function_params();
    assert_eq!((view.definition(sum).0, view.relaxed_definition(sum).0), (Op::Nop, Op::IAdd));
}
