//! `--descriptor-scalar-replacement`.

use std::collections::BTreeSet;

use anyhow::Result;
use planish::{Change, Step};
use planish_testkit::{Baseline, Device, assemble, compile_glsl, compile_glsl_with, disassemble, spirv_opt};

use crate::{in_every_order, make, refusal, take, uses};

/// Each decoration of a variable that has a binding, as `name Decoration operands`.
fn bindings(words: &[u32]) -> Result<BTreeSet<String>> {
    let text = disassemble(words)?;
    let operands =
        |op: &'static str| text.lines().filter_map(move |line| line.trim().strip_prefix(op)?.trim().split_once(' '));
    let name =
        |id: &str| operands("OpName ").find(|&(named, _)| named == id).map_or("", |(_, name)| name.trim_matches('"'));
    let is_bound = |id: &str| operands("OpDecorate ").any(|(other, rest)| other == id && rest.starts_with("Binding"));
    Ok(operands("OpDecorate ")
        .filter(|(id, _)| is_bound(id))
        .map(|(id, rest)| format!("{} {rest}", name(id)))
        .collect())
}

fn fragment(declarations: &str, code: &str) -> Result<Vec<u32>> {
    let source = format!(
        "#version 450
         #extension GL_EXT_control_flow_attributes : require
         layout(location = 0) in vec2 uv;
         layout(location = 0) out vec4 colour;
         {declarations}
         void main() {{ {code} }}"
    );
    compile_glsl_with(&source, "frag", &["--target-env", "vulkan1.1"])
}

#[test]
fn names_and_bindings_are_those_of_spirv_opt() -> Result<()> {
    let input = fragment(
        "layout(set = 1, binding = 3) uniform sampler2D maps[4];
         layout(binding = 10) uniform Light { vec4 tint[2]; } lights[3];
         layout(binding = 20, r32ui) uniform coherent uimage2D counts[2];
         layout(binding = 30) uniform sampler2D single;",
        "colour = texture(maps[3], uv) + texture(maps[0], uv) + texture(single, uv) * lights[2].tint[int(uv.x)];
         imageAtomicAdd(counts[1], ivec2(uv), 1u);",
    )?;
    let expected = bindings(&spirv_opt(&input, &["--descriptor-scalar-replacement"])?)?;
    assert!(expected.contains("maps[3] Binding 6") && expected.contains("counts[1] Coherent"), "{expected:?}");
    for output in in_every_order(&input, Change::SplitDescriptors)? {
        assert_eq!(bindings(&output)?, expected);
        assert_eq!(uses(&output)?, ["maps_3_", "maps_0_", "single", "counts_1_"]);
    }
    Ok(())
}

#[test]
fn an_entry_point_that_lists_a_group_lists_all_of_it_until_dead_code_is_removed() -> Result<()> {
    let input = compile_glsl(
        "#version 450
         layout(binding = 1) buffer B { uint word; } all[3];
         void main() { all[1].word++; }",
    )?;
    let [alone, _, optimised] = in_every_order(&input, Change::SplitDescriptors)?.map(|output| bindings(&output));
    let numbers = |found: BTreeSet<String>| Vec::from_iter(found.into_iter().filter(|line| line.contains("Binding")));
    assert_eq!(numbers(alone?), ["all[0] Binding 1", "all[1] Binding 2", "all[2] Binding 3"]);
    assert_eq!(numbers(optimised?), ["all[1] Binding 2"]);
    Ok(())
}

#[test]
fn buffers_are_read_from_their_new_bindings() -> Result<()> {
    let shader = |declarations: &str| {
        compile_glsl(&format!(
            "#version 450
             layout(local_size_x = 8) in;
             {declarations}
             void main() {{ uint x = gl_LocalInvocationIndex; TO.words[x] = FROM.words[x] * 3u; }}"
        ))
    };
    let grouped = "layout(binding = 1) buffer B { uint words[]; } all[3];\n#define TO all[2]\n#define FROM all[0]";
    let apart =
        "layout(binding = 3) buffer T { uint words[]; } TO; layout(binding = 1) buffer F { uint words[]; } FROM;";
    let device = &mut Device::open()?;
    let mut baseline = Baseline::of(device, &shader(apart)?)?;
    in_every_order(&shader(grouped)?, Change::SplitDescriptors)?
        .iter()
        .try_for_each(|output| baseline.check(device, output))
}

#[test]
fn structs_and_nested_arrays_count_every_descriptor_before() -> Result<()> {
    let input = assemble(
        r#"OpCapability Shader
        OpCapability ImageQuery
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %sets
        OpExecutionMode %main LocalSize 1 1 1
        OpName %sets "sets"
        OpMemberName %Set 0 "grid"
        OpDecorate %sets DescriptorSet 2
        OpDecorate %sets Binding 100
        %void = OpTypeVoid
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %u1 = OpConstant %uint 1
        %u2 = OpConstant %uint 2
        %u3 = OpConstant %uint 3
        %image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %row = OpTypeArray %image %u3
        %grid = OpTypeArray %row %u2
        %Set = OpTypeStruct %grid %image
        %Sets = OpTypeArray %Set %u2
        %sets_pointer = OpTypePointer UniformConstant %Sets
        %set_pointer = OpTypePointer UniformConstant %Set
        %image_pointer = OpTypePointer UniformConstant %image
        %sets = OpVariable %sets_pointer UniformConstant
        %type = OpTypeFunction %void
        %main = OpFunction %void None %type
        %entry = OpLabel
        %second = OpAccessChain %set_pointer %sets %u1
        %last = OpAccessChain %image_pointer %second %u1
        %a = OpLoad %image %last
        %whole = OpLoad %Set %second
        %b = OpCompositeExtract %image %whole 0 1 2
        %a_levels = OpImageQueryLevels %uint %a
        %b_levels = OpImageQueryLevels %uint %b
        OpReturn
        OpFunctionEnd"#,
    )?;
    let output = make(&input, Change::SplitDescriptors)?;
    let found = bindings(&output)?;
    for expected in ["sets[0].grid[1][0] Binding 103", "sets[1].grid[1][2] Binding 112", "sets[1].1 Binding 113"] {
        assert!(found.contains(expected), "{found:?}");
    }
    assert_eq!(uses(&output)?, ["sets_1__1", "sets_1__grid_1__2_"]);
    Ok(())
}

#[test]
fn an_input_attachment_keeps_its_index() -> Result<()> {
    let input = fragment(
        "layout(input_attachment_index = 1, binding = 4) uniform subpassInput layers[3];",
        "colour = subpassLoad(layers[2]);",
    )?;
    let found = bindings(&make(&input, Change::SplitDescriptors)?)?;
    assert!(found.contains("layers[2] InputAttachmentIndex 3") && found.contains("layers[2] Binding 6"), "{found:?}");
    Ok(())
}

#[test]
fn indices_that_become_constant_by_inlining_and_unrolling_will_do() -> Result<()> {
    let input = fragment(
        "layout(binding = 0) uniform sampler2D maps[3];
         vec4 tap(sampler2D all[3], int i) { return uv.x > i ? textureLod(all[i], uv, 0.0) : vec4(0.0); }",
        "[[unroll]] for (int i = 0; i < 3; i++) colour += tap(maps, i);",
    )?;
    for output in in_every_order(&input, Change::SplitDescriptors)? {
        assert_eq!(uses(&output)?, ["maps_0_", "maps_1_", "maps_2_"]);
    }
    Ok(())
}

#[test]
fn an_index_that_is_not_constant_is_an_error() -> Result<()> {
    for index in ["int(uv.x)", "which"] {
        let declarations =
            "layout(binding = 0) uniform sampler2D maps[3]; layout(constant_id = 0) const int which = 1;";
        let input = fragment(declarations, &format!("colour = texture(maps[{index}], uv);"))?;
        let message = refusal(&input, Change::SplitDescriptors);
        assert_eq!(message, "descriptor-scalar-replacement: `maps` has an index that is not a constant");
    }
    Ok(())
}

#[test]
fn a_run_time_array_stays() -> Result<()> {
    let declarations =
        "#extension GL_EXT_nonuniform_qualifier : require\nlayout(binding = 0) uniform sampler2D maps[];";
    let input = fragment(declarations, "colour = texture(maps[int(uv.x)], uv);")?;
    assert_eq!(make(&input, Change::SplitDescriptors)?, take(&input, &[Step::Rebuild])?);
    Ok(())
}
