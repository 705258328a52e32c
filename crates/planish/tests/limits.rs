//! The limits in `docs/limits.md`. What is within them is optimised, changed and printed on a small stack, and
//! what passes them comes back with a notice.

use planish::{Change, Goal, Optimized, Options, Step, optimize, print};
use planish_spec::Op;
use planish_testkit::{Skeleton, count, offsets_of};

const STACK_BYTES: usize = 1 << 20;
const MAX_CONTROL_DEPTH: usize = 8192;
const MAX_TYPE_DEPTH: usize = 1024;

fn repeat(numbers: impl Iterator<Item = usize>, lines: impl Fn(usize) -> String) -> String {
    numbers.map(|number| lines(number) + "\n").collect()
}

fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn optimized(words: &[u32], goal: Goal, steps: impl IntoIterator<Item = Step>) -> Optimized {
    let mut options = Options::default();
    (options.goal, options.steps) = (goal, steps.into_iter().collect());
    on_a_small_stack(|| optimize(words, &options)).unwrap()
}

fn for_both_goals(words: &[u32]) -> [Optimized; 2] {
    [Goal::Speed, Goal::Size].map(|goal| optimized(words, goal, [Step::Optimize]))
}

/// Returns the output of `-O`.
#[track_caller]
fn assert_handled(words: &[u32]) -> Vec<u32> {
    let changes = [
        Change::FreezeSpecConstants,
        Change::FoldSpecConstants,
        Change::MergeReturn,
        Change::WrapOpKill,
        Change::SplitDescriptors,
        Change::RelaxedToHalf,
        Change::RemoveUnusedInterfaceVariables,
        Change::SpreadVolatileSemantics,
        Change::TrimCapabilities,
        Change::CanonicalizeIds,
    ];
    let ([speed, size], changed) = (for_both_goals(words), optimized(words, Goal::Speed, changes.map(Step::Change)));
    for output in [&speed, &size, &changed] {
        assert_eq!(output.notices, []);
        assert_ne!(count(&output.words, Op::Store), 0);
    }
    assert!(on_a_small_stack(|| print(words)).unwrap().len() < 400 * words.len(), "the text is out of proportion");
    speed.words
}

#[track_caller]
fn assert_declined(words: &[u32], cause: &str) {
    for output in for_both_goals(words) {
        let notices: String = output.notices.iter().map(ToString::to_string).collect();
        assert!(notices.contains(cause), "the notices are: {notices}");
        assert!(output.words == words);
    }
}

/// Selections and switches in turn, with a loop at every 64th level.
fn nested_control_flow(depth: usize) -> Vec<u32> {
    let is_loop = |k: usize| k.is_multiple_of(64);
    let open = repeat(0..depth, |k| {
        let test = format!("%x{k} = OpLoad %uint %out\n %c{k} = OpINotEqual %bool %x{k} %x");
        let branch = format!("OpBranchConditional %c{k} %in{k} %end{k}");
        let header = match k % 2 {
            _ if is_loop(k) => {
                format!("OpBranch %top{k}\n %top{k} = OpLabel\n {test}\n OpLoopMerge %end{k} %next{k} None\n {branch}")
            }
            0 => format!("{test}\n OpSelectionMerge %end{k} None\n {branch}"),
            _ => format!("{test}\n OpSelectionMerge %end{k} None\n OpSwitch %x{k} %end{k} {k} %in{k}"),
        };
        format!("{header}\n %in{k} = OpLabel\n OpStore %out %x{k} Volatile")
    });
    let close = repeat((0..depth).rev(), |k| match is_loop(k) {
        true => format!("OpBranch %next{k}\n %next{k} = OpLabel\n OpBranch %top{k}\n %end{k} = OpLabel"),
        false => format!("OpBranch %end{k}\n %end{k} = OpLabel"),
    });
    Skeleton { body: open + &close, ..Skeleton::default() }.assemble().unwrap()
}

#[test]
fn control_flow() {
    // A loop takes two levels.
    assert_handled(&nested_control_flow(MAX_CONTROL_DEPTH - MAX_CONTROL_DEPTH / 64));
    assert_declined(&nested_control_flow(MAX_CONTROL_DEPTH + 1), "control flow is nested past the limit of 8192");
}

/// Structs and arrays in turn, with a constant and a variable of the outermost, used whole and at the bottom.
fn nested_types_and_constants(depth: usize) -> Vec<u32> {
    let level = |k: usize| {
        let (ty, value) =
            if k == 1 { ("%uint".into(), "%one".into()) } else { (format!("%t{}", k - 1), format!("%k{}", k - 1)) };
        let declaration = if k % 2 == 1 { format!("OpTypeStruct {ty}") } else { format!("OpTypeArray {ty} %one") };
        format!("%t{k} = {declaration}\n %k{k} = OpConstantComposite %t{k} {value}")
    };
    let declarations = format!(
        "{}
        %whole = OpTypePointer Private %t{depth}
        %part = OpTypePointer Private %uint
        %variable = OpVariable %whole Private %k{depth}
        %null = OpConstantNull %t{depth}",
        repeat(1..=depth, level)
    );
    let (indices, path) = (" %zero".repeat(depth), " 0".repeat(depth));
    let body = format!(
        "%bottom = OpAccessChain %part %variable {indices}
        %old = OpLoad %uint %bottom
        %sum = OpIAdd %uint %old %x
        %changed = OpCompositeInsert %t{depth} %sum %null {path}
        OpStore %variable %changed
        %loaded = OpLoad %t{depth} %variable
        %new = OpCompositeExtract %uint %loaded {path}
        %known = OpCompositeExtract %uint %k{depth} {path}
        %result = OpIMul %uint %new %known
        OpStore %out %result"
    );
    Skeleton { declarations, body, ..Skeleton::default() }.assemble().unwrap()
}

#[test]
fn types_and_constants() {
    let output = assert_handled(&nested_types_and_constants(MAX_TYPE_DEPTH));
    assert_eq!(count(&output, Op::IMul), 0, "the 1 at the bottom of the constant was not found");
    assert_declined(&nested_types_and_constants(MAX_TYPE_DEPTH + 1), "types are nested past the limit of 1024");
}

#[test]
fn chains_of_pointer_types_specialisation_constants_and_arithmetic_have_no_limit() {
    const LENGTH: usize = 20_000;
    let link = |k: usize| {
        let pointer = format!("%p{k} = OpTypePointer Private %p{}", k - 1);
        format!("{pointer}\n %s{k} = OpSpecConstantOp %uint IAdd %s{} %one", k - 1)
    };
    let links = repeat(1..=LENGTH, link);
    let declarations = format!("%p0 = OpTypeFloat 32\n %s0 = OpSpecConstant %uint 1\n {links}");
    let steps = repeat(1..=LENGTH, |k| format!("%v{k} = OpBitwiseXor %uint %v{} %s{k}", k - 1));
    let body = format!("%v0 = OpNot %uint %x\n {steps} OpStore %out %v{LENGTH}");
    assert_handled(&Skeleton { declarations, body, ..Skeleton::default() }.assemble().unwrap());
}

#[test]
fn chains_of_calls_have_no_limit() {
    const LENGTH: usize = 10_000;
    for control in ["None", "DontInline"] {
        let function = |k: usize| {
            let call = if k < LENGTH { format!("%r{k} = OpFunctionCall %void %f{}", k + 1) } else { String::new() };
            format!(
                "%f{k} = OpFunction %void {control} %action\n %l{k} = OpLabel
                {call}\n OpStore %out %one Volatile\n OpReturn\n OpFunctionEnd"
            )
        };
        let (body, functions) = ("%r = OpFunctionCall %void %f1".into(), repeat(1..=LENGTH, function));
        let output = assert_handled(&Skeleton { body, functions, ..Skeleton::default() }.assemble().unwrap());
        assert_eq!(count(&output, Op::Store), LENGTH);
    }
}

#[test]
fn ids() {
    let words = Skeleton { body: "OpStore %out %one Volatile".into(), ..Skeleton::default() }.assemble().unwrap();
    let with_id = |id: u32| {
        let mut words = words.clone();
        let (constant, store) = (offsets_of(&words, Op::Constant)[1], offsets_of(&words, Op::Store)[0]);
        let comparison = offsets_of(&words, Op::ULessThan)[0];
        (words[3], words[constant + 2], words[comparison + 4], words[store + 2]) = (u32::MAX, id, id, id);
        words
    };
    assert_eq!(assert_handled(&with_id((1 << 22) - 1)), assert_handled(&words));
    assert_declined(&with_id(1 << 22), "id 4194304 is past the limit");
}

#[test]
fn decoration_groups() {
    let grouped = |count: usize| {
        let decorations = repeat(0..count, |k| format!("OpDecorate %group Location {k}"));
        let targets = repeat(0..count, |k| format!("%v{k}"));
        let annotations = format!("{decorations} %group = OpDecorationGroup\n OpGroupDecorate %group {targets}");
        let declarations = repeat(0..count, |k| format!("%v{k} = OpVariable %shared Workgroup"));
        Skeleton { annotations, declarations, body: "OpStore %out %one Volatile".into(), ..Skeleton::default() }
            .assemble()
            .unwrap()
    };
    assert_handled(&grouped(20));
    assert_declined(&grouped(1000), "decoration groups are past the limit on growth");
}

#[test]
fn values_that_outlive_a_loop_with_many_exits() {
    let looped = |values: usize, exits: usize| {
        let definitions = repeat(0..values, |k| format!("%v{k} = OpLoad %uint %out Volatile"));
        let breaks = repeat(0..exits, |k| format!("OpBranchConditional %c %end %b{k}\n %b{k} = OpLabel"));
        let uses = repeat(0..values, |k| format!("OpStore %out %v{k} Volatile"));
        let body = format!(
            "OpBranch %top\n %top = OpLabel\n {definitions} OpLoopMerge %end %next None
            {breaks} OpBranch %next\n %next = OpLabel\n OpBranch %top\n %end = OpLabel\n {uses}"
        );
        Skeleton { body, ..Skeleton::default() }.assemble().unwrap()
    };
    assert_handled(&looped(5000, 1));
    assert_handled(&looped(200, 200));
    assert_declined(&looped(2000, 2000), "past the limit on growth");
}

/// SPIR-V has no such branches, but the IR does, so the reader takes them.
#[test]
fn exits_from_many_loops_at_once() {
    let nest = |depth: usize| {
        let open = repeat(0..depth, |k| {
            format!(
                "OpBranch %top{k}\n %top{k} = OpLabel\n OpLoopMerge %end{k} %next{k} None
                OpBranch %in{k}\n %in{k} = OpLabel"
            )
        });
        let exits = repeat(0..depth, |k| {
            format!(
                "%x{k} = OpLoad %uint %out Volatile\n %c{k} = OpIEqual %bool %x{k} %x
                OpBranchConditional %c{k} %end{k} %b{k}\n %b{k} = OpLabel"
            )
        });
        let close = repeat((0..depth).rev(), |k| {
            format!(
                "OpBranch %next{k}\n %next{k} = OpLabel\n OpBranch %top{k}
                %end{k} = OpLabel\n OpStore %out %one Volatile"
            )
        });
        Skeleton { body: open + &exits + &close, ..Skeleton::default() }.assemble().unwrap()
    };
    assert_handled(&nest(8));
    assert_declined(&nest(600), "past the limit on growth");
}
