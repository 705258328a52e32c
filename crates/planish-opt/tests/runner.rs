//! What the schedule does with several passes together, and what the runner shows and skips of it.

use planish_ir::text::parse;
use planish_ir::{Module, Op};
use planish_opt::{Config, Pass, optimize};

const COPIED_IMAGE: &str = r#"
    EntryPoint Fragment @main "main"
    @Image = TypeImage f32 2D 0 0 0 1 Unknown
    @image: ptr<UniformConstant, @Image> = Variable UniformConstant [DescriptorSet 0] [Binding 0]
    fn @main(%at: vec2<u32>) -> vec4<f32> {
        %copy: ptr<Function, @Image> = Variable Function
        %first: @Image = Load @image
        Store %copy %first
        %again: @Image = Load %copy
        %texel: vec4<f32> = ImageFetch %again %at
        ReturnValue %texel
    }
"#;

const HINTED_LOOP: &str = r#"
    EntryPoint GLCompute @main "main"
    @out: ptr<Workgroup, u32> = Variable Workgroup
    fn @main() {
        Loop ^loop (%i: u32 = 0u32) Unroll {
            %more: bool = ULessThan %i 3u32
            If %more { Exit } else { Exit ^loop }
            Store @out %i
            %next: u32 = IAdd %i 1u32
            Next (%next)
        }
        Return
    }
"#;

/// The result, and the names of the passes that ran.
fn run(text: &str, pass: &str, skip: &[&str]) -> (Module, Vec<&'static str>) {
    let named = |name: &str| Pass::named(name).unwrap();
    let config = Config {
        only: Some(vec![named(pass)]),
        skip: skip.iter().map(|name| named(name)).collect(),
        ..Config::default()
    };
    let (mut module, mut names) = (parse(text).unwrap(), Vec::new());
    optimize(&mut module, &config, &mut |pass, _, _| names.push(pass.name));
    (module, names)
}

fn has(module: &Module, op: Op) -> bool {
    module.functions.values().any(|function| function.body.contains_op(op))
}

#[test]
fn promote_handles_shows_its_steps() {
    let (module, names) = run(COPIED_IMAGE, "promote-handles", &[]);
    assert!(!has(&module, Op::Variable));
    assert!(
        ["inline", "promote", "simplify", "dce", "narrow-loads"].iter().all(|name| names.contains(name)),
        "{names:?}"
    );
    assert_eq!(names.last(), Some(&"promote-handles"));
}

#[test]
fn promote_handles_leaves_out_a_skipped_pass_only_if_it_can_do_without() {
    let (module, names) = run(COPIED_IMAGE, "promote-handles", &["narrow-loads"]);
    assert!(!has(&module, Op::Variable) && !names.contains(&"narrow-loads"));
    let (module, names) = run(COPIED_IMAGE, "promote-handles", &["promote"]);
    assert!(!has(&module, Op::Variable) && names.contains(&"promote"));
}

#[test]
fn unroll_hinted_leaves_its_tests_if_simplify_is_skipped() {
    let (module, names) = run(HINTED_LOOP, "unroll-hinted", &[]);
    assert!(!has(&module, Op::If) && names.contains(&"simplify"));
    let (module, names) = run(HINTED_LOOP, "unroll-hinted", &["simplify"]);
    assert!(has(&module, Op::If) && !has(&module, Op::Loop) && !names.contains(&"simplify"));
}

#[test]
fn a_workgroup_variable_that_only_fills_an_unread_one_goes_too() {
    let text = r#"
        EntryPoint GLCompute @main "main"
        @first: ptr<Workgroup, u32> = Variable Workgroup
        @second: ptr<Workgroup, u32> = Variable Workgroup
        fn @main() {
            Store @first 1u32
            ControlBarrier 2u32 2u32 264u32
            %x: u32 = Load @first
            Store @second %x
            Return
        }
    "#;
    let mut module = parse(text).unwrap();
    optimize(&mut module, &Config::default(), &mut |_, _, _| {});
    assert!(!has(&module, Op::Store));
}
