//! `--trim-capabilities`.

use planish_testkit::compile_glsl;

use super::{apply, listing, shader};

/// The capabilities but `Shader`, and the extensions, that are left.
#[track_caller]
fn left(module: &[u32], flags: &[&str]) -> String {
    let text = listing(module, &[flags, &["--trim-capabilities"]].concat());
    let operand = |line: &str| match line.trim().split_once(' ') {
        Some(("OpCapability" | "OpExtension", name)) if name != "Shader" => Some(name.trim_matches('"').to_owned()),
        _ => None,
    };
    text.lines().filter_map(operand).collect::<Vec<_>>().join(" ")
}

fn declare(names: &str) -> String {
    let line = |name: &str| match name.starts_with("SPV_") {
        true => format!("OpExtension \"{name}\";"),
        false => format!("OpCapability {name};"),
    };
    names.split(' ').map(line).collect()
}

#[test]
fn what_is_used_stays_and_the_rest_goes() {
    let half_in =
        |class: &str| format!("%half = OpTypeFloat 16; %S = OpTypeStruct %half; %p = OpTypePointer {class} %S");
    let (in_buffer, in_push, in_uniform) =
        (half_in("StorageBuffer"), half_in("PushConstant"), half_in("Uniform") + "; %v = OpVariable %p Uniform");
    let block = "OpDecorate %S Block; OpMemberDecorate %S 0 Offset 0";
    let bound_block = format!("{block}; OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0");
    let narrow = "UniformAndStorageBuffer16BitAccess StoragePushConstant16";
    let scopes = "%device = OpConstant %uint 1; %workgroup = OpConstant %uint 2; %subgroup = OpConstant %uint 3
        %semantics = OpConstant %uint 0x108; %bool = OpTypeBool";
    let barrier = |scope: &str| format!("OpMemoryBarrier %{scope} %semantics");
    let memory_model = "VulkanMemoryModel VulkanMemoryModelDeviceScope GroupNonUniform";
    let image = "%float = OpTypeFloat 32; %i = OpTypeImage %float 2D 0 1 1 2 Rgba8";
    let clock = "%v2 = OpTypeVector %uint 2; %subgroup = OpConstant %uint 3";
    for (declared, annotations, declarations, code, expected) in [
        ("Int64 Float64 MinLod RayQueryKHR SPV_KHR_ray_query", "", "", "", ""),
        ("Int64Atomics Float64", "", "%long = OpTypeInt 64 1", "", "Int64"),
        (
            "Sampled1D SPV_KHR_storage_buffer_storage_class",
            "",
            "",
            "",
            "Sampled1D SPV_KHR_storage_buffer_storage_class",
        ),
        (
            "RayQueryKHR RayTracingKHR SPV_KHR_ray_query SPV_KHR_ray_tracing",
            "OpDecorate %record Block; OpMemberDecorate %record 0 Offset 0",
            "%Scene = OpTypeAccelerationStructureKHR; %record = OpTypeStruct %uint; %p = OpTypePointer ShaderRecordBufferKHR %record",
            "",
            "RayTracingKHR SPV_KHR_ray_tracing",
        ),
        ("Geometry Linkage", "", "", "", ""),
        (
            "GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedNV SPV_NV_shader_subgroup_partitioned",
            "",
            scopes,
            "%sum = OpGroupNonUniformIAdd %uint %subgroup Reduce %device",
            "GroupNonUniformArithmetic",
        ),
        (
            "ShaderClockKHR Int8 SPV_KHR_shader_clock",
            "",
            clock,
            "%t = OpReadClockKHR %v2 %subgroup",
            "ShaderClockKHR SPV_KHR_shader_clock",
        ),
        ("GroupNonUniformVote", "", scopes, "%e = OpGroupNonUniformElect %bool %subgroup", "GroupNonUniform"),
        ("StorageImageMultisample ImageMSArray ImageQuery", "", image, "", "StorageImageMultisample ImageMSArray"),
        (&format!("{narrow} SPV_KHR_16bit_storage"), block, &in_buffer, "", "StorageBuffer16BitAccess"),
        (narrow, block, &in_push, "", "StoragePushConstant16"),
        (narrow, &bound_block, &in_uniform, "", "UniformAndStorageBuffer16BitAccess"),
        ("StoragePushConstant16", "", "%half = OpTypeFloat 16", "", "StoragePushConstant16"),
        ("StoragePushConstant16 Float16", "", "%half = OpTypeFloat 16", "", "Float16"),
        (memory_model, "", scopes, &barrier("device"), "VulkanMemoryModel VulkanMemoryModelDeviceScope"),
        (memory_model, "", scopes, &barrier("subgroup"), "VulkanMemoryModel GroupNonUniform"),
        (memory_model, "", scopes, &barrier("workgroup"), "VulkanMemoryModel"),
    ] {
        assert_eq!(left(&shader(&declare(declared), annotations, declarations, code), &[]), expected, "{declared}");
    }
}

#[test]
fn a_capability_goes_with_the_dead_code_that_needed_it() {
    let source = "#version 450
        layout(binding = 0) uniform writeonly image2D picture; layout(binding = 1) buffer B { float x; };
        void main() { double dead = double(x); ivec2 size = imageSize(picture); imageStore(picture, ivec2(0), vec4(x)); }";
    let module = compile_glsl(source).unwrap();
    assert!(apply(&module, &["--trim-capabilities"]) == module);
    assert_eq!(left(&module, &["-O"]), "StorageImageWriteWithoutFormat");
}

#[test]
fn culling_of_primitives_stays_only_if_a_ray_flag_may_ask_for_it() {
    let declared = declare("RayQueryKHR RayTraversalPrimitiveCullingKHR SPV_KHR_ray_query");
    for (flags, stays) in
        [("OpConstant %uint 5", false), ("OpConstant %uint 517", true), ("OpSpecConstant %uint 5", true)]
    {
        let declarations = format!(
            "%flags = {flags}; %float = OpTypeFloat 32; %vec3 = OpTypeVector %float 3; %t = OpConstant %float 1
            %v = OpConstantComposite %vec3 %t %t %t; %Scene = OpTypeAccelerationStructureKHR; %Query = OpTypeRayQueryKHR
            %to_scene = OpTypePointer UniformConstant %Scene; %to_query = OpTypePointer Function %Query;
            %scene = OpVariable %to_scene UniformConstant"
        );
        let code = "%query = OpVariable %to_query Function; %loaded = OpLoad %Scene %scene
            OpRayQueryInitializeKHR %query %loaded %flags %flags %v %t %v %t";
        let module =
            shader(&declared, "OpDecorate %scene DescriptorSet 0; OpDecorate %scene Binding 0", &declarations, code);
        assert_eq!(left(&module, &[]).contains("Culling"), stays, "{flags}");
    }
}

#[test]
fn a_library_keeps_everything() {
    let export = "OpDecorate %one LinkageAttributes \"one\" Export";
    let module = shader(&declare("Linkage Float64"), export, "%one = OpConstant %uint 1", "");
    assert!(apply(&module, &["--trim-capabilities"]) == module);
}
