//! What becomes of the declarations that depend on specialisation constants.

use anyhow::Result;
use planish::{Options, Prepared, optimize};
use planish_spec::Op;
use planish_testkit::{Baseline, Device, assemble, count, spirv_opt, validate};

use crate::{specs, variants};

/// A module that stores `%result`, with `%a` at id 10 and `%b` at id 1.
fn module(capabilities: &str, declarations: &str, body: &str) -> Result<Vec<u32>> {
    assemble(&format!(
        r#"OpCapability Shader
        {capabilities}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %out
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %a SpecId 10
        OpDecorate %b SpecId 1
        OpDecorate %Out Block
        OpMemberDecorate %Out 0 Offset 0
        OpDecorate %out DescriptorSet 0
        OpDecorate %out Binding 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %uvec2 = OpTypeVector %uint 2
        %Out = OpTypeStruct %uint
        %out_pointer = OpTypePointer StorageBuffer %Out
        %word_pointer = OpTypePointer StorageBuffer %uint
        %out = OpVariable %out_pointer StorageBuffer
        %zero = OpConstant %uint 0
        %three = OpConstant %uint 3
        %a = OpSpecConstant %uint 3
        %b = OpSpecConstant %uint 5
        {declarations}
        %main = OpFunction %void None %signature
        %entry = OpLabel
        %word = OpAccessChain %word_pointer %out %zero
        {body}
        OpStore %word %result
        OpReturn
        OpFunctionEnd"#
    ))
}

#[test]
fn operations_on_composites_fold_in_whole_and_in_part() -> Result<()> {
    let input = module(
        "",
        "%bvec2 = OpTypeVector %bool 2
        %Pair = OpTypeStruct %uint %uvec2
        %nothing = OpConstantNull %Pair
        %aa = OpSpecConstantComposite %uvec2 %a %a
        %ab = OpSpecConstantComposite %uvec2 %a %b
        %squares = OpSpecConstantOp %uvec2 IMul %aa %aa
        %mixed = OpSpecConstantOp %uvec2 VectorShuffle %squares %ab 3 0
        %less = OpSpecConstantOp %bvec2 ULessThan %mixed %ab
        %chosen = OpSpecConstantOp %uvec2 Select %less %mixed %squares
        %half = OpSpecConstantOp %Pair CompositeInsert %chosen %nothing 1
        %pair = OpSpecConstantOp %Pair CompositeInsert %b %half 1 1
        %x = OpSpecConstantOp %uint CompositeExtract %pair 1 0
        %y = OpSpecConstantOp %uint CompositeExtract %pair 1 1
        %shifted = OpSpecConstantOp %uint ShiftLeftLogical %x %three
        %result = OpSpecConstantOp %uint IAdd %shifted %y",
        "",
    )?;
    let device = &mut Device::open()?;
    let inputs = planish_testkit::inputs();
    // `%x` is b if that is less than a, and otherwise a squared.
    for (b, expected) in [(2, 2 * 8 + 2), (9, 16 * 8 + 9)] {
        for (values, rest) in [(format!("10=4 1={b}"), &[][..]), ("10=4".into(), &[0, b])] {
            for variant in variants(&input, &specs(&values))? {
                assert_eq!(count(&variant, Op::SpecConstantOp) == 0, rest.is_empty());
                let output = device.run(&variant, rest, &inputs[..1])?;
                assert_eq!(output[0].buffers[planish_testkit::BUFFER_WORDS], expected, "{values}");
            }
        }
    }
    Ok(())
}

#[test]
fn one_known_side_can_decide_a_condition() -> Result<()> {
    let input = module(
        "",
        "%p = OpSpecConstantOp %bool IEqual %a %zero
        %q = OpSpecConstantOp %bool IEqual %b %zero
        %both = OpSpecConstantOp %bool LogicalAnd %q %p
        %result = OpSpecConstantOp %uint Select %both %three %zero",
        "",
    )?;
    for (values, operations) in [("10=1", 0), ("10=0", 2)] {
        for variant in variants(&input, &specs(values))? {
            assert_eq!(count(&variant, Op::SpecConstantOp), operations);
        }
    }
    Ok(())
}

#[test]
fn a_division_by_zero_is_left_to_the_driver() -> Result<()> {
    for variant in variants(&module("", "%result = OpSpecConstantOp %uint UDiv %three %a", "")?, &specs("10=0"))? {
        assert_eq!(count(&variant, Op::SpecConstantOp), 1);
    }
    Ok(())
}

#[test]
fn a_literal_index_may_fall_outside_its_array_where_it_does_not_run() -> Result<()> {
    let input = module(
        "",
        "%Array = OpTypeArray %uint %a
        %empty = OpConstantNull %Array",
        "%loaded = OpLoad %uint %word
        %remainder = OpUMod %uint %loaded %a
        %first = OpCompositeInsert %Array %loaded %empty 0
        %reaches = OpIEqual %bool %remainder %three
        OpSelectionMerge %merge None
        OpBranchConditional %reaches %long %merge
        %long = OpLabel
        %changed = OpCompositeInsert %Array %b %first 3
        %last = OpCompositeExtract %uint %changed 3
        OpBranch %merge
        %merge = OpLabel
        %result = OpPhi %uint %last %long %remainder %entry",
    )?;
    let device = &mut Device::open()?;
    let mut baseline = Baseline::of(
        device,
        &module("", "%two = OpConstant %uint 2", "%loaded = OpLoad %uint %word\n%result = OpUMod %uint %loaded %two")?,
    )?;
    variants(&input, &specs("10=2"))?.iter().try_for_each(|variant| baseline.check(device, variant))
}

#[test]
fn an_array_with_too_many_members_is_refused() -> Result<()> {
    let array = "%Array = OpTypeArray %uint %a";
    let pick = "%result = OpCompositeExtract %uint %all 0";
    let constant = module("", &format!("{array}\n%all = OpSpecConstantComposite %Array %b %b %b"), pick)?;
    let computed = module("", array, &format!("%all = OpCompositeConstruct %Array %b %b %b\n{pick}"))?;
    for input in [constant, computed] {
        let error = optimize(&input, &crate::with_specs(&specs("10=2"), &[])).unwrap_err().to_string();
        assert!(error.starts_with("with these specialisation constants, an Op"), "{error}");
        variants(&input, &specs("10=3"))?;
    }
    Ok(())
}

#[test]
fn matrix_types_whose_sizes_become_equal_are_one_type() -> Result<()> {
    let input = module(
        "OpCapability CooperativeMatrixNV\nOpExtension \"SPV_NV_cooperative_matrix\"",
        "%A = OpTypeCooperativeMatrixNV %uint %three %a %a
        %B = OpTypeCooperativeMatrixNV %uint %three %b %b
        %null = OpConstantNull %B",
        "%loaded = OpLoad %uint %word
        %filled = OpCompositeConstruct %A %loaded
        %sum = OpIAdd %B %null %null
        %x = OpCompositeExtract %uint %filled 0
        %y = OpCompositeExtract %uint %sum 0
        %result = OpIAdd %uint %x %y",
    )?;
    assert_eq!(count(&variants(&input, &specs("10=16 1=16"))?[0], Op::TypeCooperativeMatrixNV), 1);
    assert_eq!(count(&Prepared::new(&input)?.specialize(&specs("10=16 1=8"))?, Op::TypeCooperativeMatrixNV), 2);
    // Here the two sizes are equal constants with different ids, which the reader merges.
    let frozen = spirv_opt(&input, &["--set-spec-const-default-value=10:16 1:16", "--freeze-spec-const"])?;
    validate(&optimize(&frozen, &Options::default())?.words)
}
