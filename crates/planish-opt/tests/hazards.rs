//! The rules of `docs/hazards.md` that hold for a whole family of instructions. Each member is put in
//! each place from which a pass would like to move it, and goes through both pipelines and each pass alone.

use planish_ir::text::{parse, print};
use planish_ir::{FunctionId, Module, Op, Structure, verify};
use planish_opt::{Config, Goal, PASSES, optimize};

const DECLARATIONS: &str = r#"
    EntryPoint Fragment @main "main"
    @Image = TypeImage f32 2D 0 0 0 1 Unknown
    @Texture = TypeSampledImage @Image
    @Storage = TypeImage f32 2D 0 0 0 2 R32f
    @Matrix = TypeCooperativeMatrixKHR f32 3u32 16u32 16u32 2u32
    @out: ptr<Output, f32> = Variable Output
    @other: ptr<Output, f32> = Variable Output
"#;

const PARAMETERS: &str =
    "%c: bool, %n: u32, %x: f32, %uv: vec2<f32>, %texture: @Texture, %storage: @Storage, %m: @Matrix";

/// Places for `WORK`, which defines `%r`. Plain arithmetic does not stay in any of them.
const PLACES: [&str; 7] = [
    // Both arms start with it, or end with it.
    "If %c { WORK; Store @out %r; Exit } else { WORK; Store @other %r; Exit }",
    "If %c { Store @other %x Volatile; WORK; Store @out %r; Exit } else { WORK; Store @out %r; Exit }",
    // It is done again for fewer invocations, or for more.
    "WORK; Store @out %r; If %c { WORK; Store @other %r; Exit } else { Exit }",
    "If %c { WORK; Store @other %r; Exit } else { Exit }; WORK; Store @out %r",
    "WORK; Store @out %r; If %c { Return } else { Exit }; WORK; Store @other %r",
    // It is invariant in a loop, in the body or after a `continue`.
    "Loop ^loop (%i: u32 = 0u32) {
        WORK; Store @out %r
        %next: u32 = IAdd %i 1u32; %more: bool = ULessThan %next %n
        If %more { Exit } else { Exit ^loop }; Next (%next)
    }",
    "Loop ^loop (%i: u32 = 0u32) {
        Block ^body { If %c { Exit ^body } else { Exit }; Store @other %x; Exit }
        WORK; Store @out %r
        %next: u32 = IAdd %i 1u32; %more: bool = ULessThan %next %n
        If %more { Exit } else { Exit ^loop }; Next (%next)
    }",
];

fn module(place: &str, work: &str) -> Module {
    let text = format!("{DECLARATIONS} fn @main({PARAMETERS}) {{ {}; Return }}", place.replace("WORK", work));
    parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn configs() -> impl Iterator<Item = Config> {
    let pipelines = [Goal::Speed, Goal::Size].map(|goal| Config { goal, ..Config::default() });
    let alone = PASSES.iter().map(|&pass| Config { goal: Goal::Size, only: Some(vec![pass]), ..Config::default() });
    pipelines.into_iter().chain(alone)
}

fn optimized(mut module: Module, config: &Config) -> Module {
    optimize(&mut module, config, &mut |_, _, _| {});
    verify(&module).unwrap();
    module
}

/// The loops and selections round each instruction with this opcode.
fn surroundings(module: &Module, op: Op) -> Vec<Vec<Op>> {
    let body = &module.functions[FunctionId::FIRST].body;
    let structure = Structure::of(body);
    let around =
        |at| structure.ancestors(at).map(|construct| body[construct].op).filter(|&op| op != Op::Block).collect();
    body.iter().filter(|&at| body[at].op == op).map(around).collect()
}

#[track_caller]
fn assert_stays(op: Op, work: &str) {
    for place in PLACES {
        let before = module(place, work);
        assert!(!surroundings(&before, op).is_empty());
        for config in configs() {
            let after = optimized(before.clone(), &config);
            assert!(
                surroundings(&after, op) == surroundings(&before, op),
                "{op} moved with {config:?}\n{}\n{}",
                print(&before),
                print(&after)
            );
        }
    }
}

#[test]
fn arithmetic_moves_from_every_place() {
    for place in PLACES {
        let before = module(place, "%r: f32 = FNegate %x");
        let after = optimized(before.clone(), &Config::default());
        assert_ne!(surroundings(&after, Op::FNegate), surroundings(&before, Op::FNegate), "{place}");
    }
}

#[test]
fn subgroup_and_quad_operations_stay() {
    assert_stays(Op::GroupNonUniformFAdd, "%r: f32 = GroupNonUniformFAdd 3u32 Reduce %x");
    assert_stays(Op::GroupNonUniformElect, "%e: bool = GroupNonUniformElect 3u32; %r: f32 = Select %e %x 1f32");
    assert_stays(Op::GroupNonUniformRotateKHR, "%r: f32 = GroupNonUniformRotateKHR 3u32 %x 1u32");
    assert_stays(Op::SubgroupFirstInvocationKHR, "%r: f32 = SubgroupFirstInvocationKHR %x");
    assert_stays(Op::GroupNonUniformQuadSwap, "%r: f32 = GroupNonUniformQuadSwap 3u32 %x 0u32");
    assert_stays(Op::GroupNonUniformQuadAnyKHR, "%e: bool = GroupNonUniformQuadAnyKHR %c; %r: f32 = Select %e %x 1f32");
}

#[test]
fn cooperative_matrix_operations_stay() {
    let element = "%r: f32 = CompositeExtract %s 0";
    assert_stays(
        Op::CooperativeMatrixMulAddKHR,
        &format!("%s: @Matrix = CooperativeMatrixMulAddKHR %m %m %m; {element}"),
    );
    assert_stays(
        Op::CooperativeMatrixLoadKHR,
        &format!("%s: @Matrix = CooperativeMatrixLoadKHR @other 0u32; {element}"),
    );
    assert_stays(Op::FAdd, &format!("%s: @Matrix = FAdd %m %m; {element}"));
}

#[test]
fn barriers_atomics_and_demotion_stay() {
    let value = "%r: f32 = CopyObject %x";
    assert_stays(Op::ControlBarrier, &format!("ControlBarrier 2u32 2u32 264u32; {value}"));
    assert_stays(Op::MemoryBarrier, &format!("MemoryBarrier 2u32 264u32; {value}"));
    assert_stays(Op::DemoteToHelperInvocation, &format!("DemoteToHelperInvocation; {value}"));
    assert_stays(Op::AtomicLoad, &format!("%unused: f32 = AtomicLoad @other 2u32 0u32; {value}"));
}

#[test]
fn volatile_and_visible_accesses_stay_even_if_unused() {
    let value = "%r: f32 = CopyObject %x";
    for operands in ["Volatile", "MakePointerVisible|NonPrivatePointer 2u32"] {
        assert_stays(Op::Load, &format!("%unused: f32 = Load @other {operands}; {value}"));
    }
    for operands in ["VolatileTexel", "MakeTexelVisible|NonPrivateTexel 1u32"] {
        assert_stays(
            Op::ImageRead,
            &format!("%unused: vec4<f32> = ImageRead %storage null<vec2<i32>> {operands}; {value}"),
        );
    }
}

/// An earlier one may stand for a later: it ran with at least the same neighbours.
#[test]
fn derivatives_and_implicit_samples_are_not_done_in_any_new_place() {
    let first = "%r: f32 = CompositeExtract %s 0";
    for (op, work) in [
        (Op::DPdx, "%r: f32 = DPdx %x".to_owned()),
        (Op::FwidthCoarse, "%r: f32 = FwidthCoarse %x".to_owned()),
        (Op::ImageSampleImplicitLod, format!("%s: vec4<f32> = ImageSampleImplicitLod %texture %uv; {first}")),
        (Op::ImageQueryLod, format!("%s: vec2<f32> = ImageQueryLod %texture %uv; {first}")),
    ] {
        let used_only_in_a_branch = "WORK; If %c { Store @out %r; Exit } else { Exit }";
        for place in PLACES.into_iter().chain([used_only_in_a_branch]) {
            let before = module(place, &work);
            let all = surroundings(&before, op);
            for config in configs() {
                let after = optimized(before.clone(), &config);
                let left = surroundings(&after, op);
                assert!(left == all || left == all[..1] && all[0].is_empty(), "{config:?}\n{}", print(&after));
            }
        }
    }
}

#[test]
fn no_phi_or_select_of_a_handle_is_made() {
    for (ty, consume) in [
        ("ptr<Workgroup, f32>", "Store %h %x"),
        ("@Storage", "ImageWrite %h null<vec2<i32>> %x"),
        (
            "@Texture",
            "%s: vec4<f32> = ImageSampleExplicitLod %h %uv Lod %x; %r: f32 = CompositeExtract %s 0; Store @out %r",
        ),
    ] {
        let arm = |handle: &str| format!("{{ {}; Exit }}", consume.replace("%h", handle));
        let text = format!(
            "{DECLARATIONS} fn @main({PARAMETERS}, %a: {ty}, %b: {ty}) {{ If %c {} else {}; Return }}",
            arm("%a"),
            arm("%b")
        );
        for config in configs() {
            let after = optimized(parse(&text).unwrap(), &config);
            let function = &after.functions[FunctionId::FIRST];
            let chooses = |inst: &&planish_ir::Inst| matches!(inst.op, Op::Param | Op::Select);
            let mut choices = function.body.insts()[function.params().len()..].iter().filter(chooses);
            assert!(choices.all(|inst| !after.globals.has_handle(inst.ty)), "{config:?}\n{}", print(&after));
        }
    }
}
