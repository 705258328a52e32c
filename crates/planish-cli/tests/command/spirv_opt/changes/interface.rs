//! The flags that change variables of the interface.

use planish_testkit::{assemble, compile_glsl_with, disassemble};

use super::{apply, listing};

#[test]
fn each_entry_point_lists_what_it_and_its_callees_use() {
    let module = |first: &str, second: &str| {
        let text = format!(
            r#"OpCapability Shader; OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %1 "four" {first}; OpEntryPoint Vertex %2 "b" {second}
            OpDecorate %in Location 0; OpDecorate %out Location 0; OpDecorate %idle Location 1
            %void = OpTypeVoid; %f = OpTypeFunction %void; %float = OpTypeFloat 32; %one = OpConstant %float 1
            %i = OpTypePointer Input %float; %o = OpTypePointer Output %float
            %in = OpVariable %i Input; %out = OpVariable %o Output; %idle = OpVariable %o Output
            %1 = OpFunction %void None %f; %a = OpLabel; %x = OpLoad %float %in; OpReturn; OpFunctionEnd
            %2 = OpFunction %void None %f; %b = OpLabel; %y = OpFunctionCall %void %3; OpReturn; OpFunctionEnd
            %3 = OpFunction %void None %f; %c = OpLabel; OpStore %out %one; OpReturn; OpFunctionEnd"#
        );
        assemble(&text.replace(';', "\n")).unwrap()
    };
    let trimmed = apply(&module("%in %out %idle", "%idle %out %in"), &["--remove-unused-interface-variables"]);
    assert_eq!(listing(&trimmed, &["--compact-ids"]), listing(&module("%in", "%out"), &["--compact-ids"]));
}

#[test]
fn one_descriptor_set_moves_and_nothing_else() {
    let module = |[a, b, c]: [u32; 3]| {
        let source = format!(
            "#version 450
            layout(set = {a}, binding = 1) buffer A {{ uint a; }}; layout(set = {b}, binding = 2) buffer B {{ uint b; }};
            layout(set = {c}, binding = 3) buffer Unused {{ uint c; }}; void main() {{ a = b + 1u; }}"
        );
        compile_glsl_with(&source, "comp", &[]).unwrap()
    };
    assert!(apply(&module([1, 2, 1]), &["--switch-descriptorset=1:5"]) == module([5, 2, 5]));
    let swap = ["--switch-descriptorset=1:9", "--switch-descriptorset=2:1", "--switch-descriptorset=9:2"];
    assert!(apply(&module([1, 2, 1]), &swap) == module([2, 1, 2]));
}

/// Two stages that load from the built-ins `%mask`, which changes, and `%id`, which does not.
fn stages(memory_model: &str) -> Vec<u32> {
    let capability = if memory_model == "Vulkan" { "OpCapability VulkanMemoryModel" } else { "" };
    let text = format!(
        r#"OpCapability RayTracingKHR; OpCapability GroupNonUniformBallot; {capability}
        OpExtension "SPV_KHR_ray_tracing"; OpMemoryModel Logical {memory_model}
        OpEntryPoint RayGenerationKHR %rays "rays" %mask %id; OpEntryPoint GLCompute %compute "compute" %mask
        OpExecutionMode %compute LocalSize 1 1 1; OpName %mask "mask"; OpName %part "part"
        OpDecorate %mask BuiltIn SubgroupLtMask; OpDecorate %id BuiltIn LaunchIdKHR
        %void = OpTypeVoid; %f = OpTypeFunction %void; %uint = OpTypeInt 32 0; %zero = OpConstant %uint 0
        %v3 = OpTypeVector %uint 3; %v4 = OpTypeVector %uint 4
        %p = OpTypePointer Input %uint; %p3 = OpTypePointer Input %v3; %p4 = OpTypePointer Input %v4
        %mask = OpVariable %p4 Input; %id = OpVariable %p3 Input
        %rays = OpFunction %void None %f; %a = OpLabel; %1 = OpLoad %v4 %mask Aligned 16; %2 = OpLoad %v3 %id
        %3 = OpFunctionCall %void %callee; OpReturn; OpFunctionEnd
        %callee = OpFunction %void None %f; %b = OpLabel; %part = OpAccessChain %p %mask %zero
        %4 = OpLoad %uint %part; OpReturn; OpFunctionEnd
        %compute = OpFunction %void None %f; %c = OpLabel; %5 = OpLoad %v4 %mask; OpReturn; OpFunctionEnd"#
    );
    assemble(&text.replace(';', "\n")).unwrap()
}

#[test]
fn built_ins_that_change_become_volatile() {
    let volatile = |module: &[u32]| -> Vec<String> {
        let text = listing(module, &["--spread-volatile-semantics", "--spread-volatile-semantics"]);
        let lines = text.lines().filter(|line| line.contains("Volatile") && line.contains("Op"));
        lines.map(|line| line[line.find("Op").unwrap()..].split(" ;").next().unwrap().trim().into()).collect()
    };
    assert_eq!(volatile(&stages("GLSL450")), ["OpDecorate %mask Volatile"]);
    assert_eq!(
        volatile(&stages("Vulkan")),
        ["OpLoad %v4uint %mask Volatile|Aligned 16", "OpLoad %uint %part Volatile"]
    );
}

#[test]
fn helper_invocation_is_volatile_from_version_1_6() {
    let source = "#version 450\nlayout(location = 0) out float o; void main() { o = float(gl_HelperInvocation); }";
    let mut module = compile_glsl_with(source, "frag", &["--target-env", "vulkan1.2"]).unwrap();
    assert!(apply(&module, &["--spread-volatile-semantics"]) == module);
    module[1] = 0x0001_0600;
    let text = disassemble(&apply(&module, &["--spread-volatile-semantics"])).unwrap();
    assert!(text.contains("OpDecorate %gl_HelperInvocation Volatile"), "{text}");
}
