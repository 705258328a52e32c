//! Ways to reach memory besides a plain binding: descriptor heaps, structs of resources and addresses in two words.

use planish_testkit::{assemble, compile_glsl};
use planish_verify::{Outcome, Settings, verify};

fn outcome(before: &[u32], after: &[u32]) -> String {
    let mut settings = Settings::default();
    settings.trials = 40;
    let verdict = verify(before, after, &settings);
    if matches!(verdict.outcome, Outcome::Agree) { "agree".into() } else { verdict.to_string() }
}

/// Checks how a shader compares with itself after each replacement.
fn check(build: impl Fn(&str) -> Vec<u32>, source: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        assert!(source.contains(old), "{old}");
        let text = outcome(&build(source), &build(&source.replacen(old, new, 1)));
        assert!(text.starts_with(expected), "{old} to {new}: {text}");
    }
}

const FRAGMENT: &str = r#"OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %result
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %result Location 0
    DECORATIONS
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %0 = OpConstant %int 0
    %1 = OpConstant %int 1
    %2 = OpConstant %int 2
    %image = OpTypeImage %float 1D 0 0 0 1 Unknown
    %output = OpTypePointer Output %vec4
    %result = OpVariable %output Output
    GLOBALS
    %main = OpFunction %void None %signature
    %start = OpLabel
    BODY
    OpReturn
    OpFunctionEnd"#;

fn fragment(decorations: &str, globals: &str, body: &str) -> String {
    FRAGMENT.replace("DECORATIONS", decorations).replace("GLOBALS", globals).replace("BODY", body)
}

/// Spells out the instructions that an older `spirv-as` does not know. Each has its operands in the binary's order.
fn assemble_newer(text: &str) -> Vec<u32> {
    let line = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let opcode = match words.first() {
            Some(&"DecorateId") => planish_spec::Op::DecorateId,
            Some(&"TypeUntypedPointer") => planish_spec::Op::TypeUntypedPointerKHR,
            Some(&"TypeBuffer") => planish_spec::Op::TypeBufferEXT,
            Some(&"ConstantSizeOf") => planish_spec::Op::ConstantSizeOfEXT,
            Some(&"UntypedVariable") => planish_spec::Op::UntypedVariableKHR,
            Some(&"UntypedAccessChain") => planish_spec::Op::UntypedAccessChainKHR,
            Some(&"BufferPointer") => planish_spec::Op::BufferPointerEXT,
            _ => return format!("{line}\n"),
        };
        format!("OpNop\n!{} {}\n", words.len() << 16 | usize::from(opcode.0), words[1..].join(" "))
    };
    assemble(&text.lines().map(line).collect::<String>()).unwrap()
}

#[test]
fn descriptor_heaps_and_untyped_pointers() {
    // 5123 is ResourceHeapEXT and 5124 ArrayStrideIdEXT. The classes 0 and 12 are UniformConstant and StorageBuffer.
    let source = fragment(
        "OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 1 Offset 16
        OpDecorate %heap BuiltIn !5123
        DecorateId %buffers 5124 %buffer_size
        DecorateId %images 5124 %image_size",
        "%block = OpTypeStruct %vec4 %vec4
        TypeUntypedPointer %in_heap 0
        TypeUntypedPointer %in_buffer 12
        TypeBuffer %buffer 12
        ConstantSizeOf %int %buffer_size %buffer
        ConstantSizeOf %int %image_size %image
        %buffers = OpTypeRuntimeArray %buffer
        %images = OpTypeRuntimeArray %image
        UntypedVariable %in_heap %heap 0",
        "UntypedAccessChain %in_heap %first %buffers %heap %1
        BufferPointer %in_buffer %base %first
        UntypedAccessChain %in_buffer %member %block %base %1
        %old = OpLoad %vec4 %member
        OpStore %result %old
        UntypedAccessChain %in_heap %second %images %heap %2
        %picture = OpLoad %image %second
        %texel = OpImageFetch %vec4 %picture %1
        OpStore %base %texel",
    );
    let cases = [
        ("OpStore %base %texel", "OpStore %base %texel\nOpStore %base %texel", "agree"),
        ("%buffers %heap %1", "%buffers %heap %2", "differ"),
        ("%images %heap %2", "%images %heap %1", "differ"),
        ("%buffers 5124 %buffer_size", "%buffers 5124 %image_size", "differ"),
        ("%block %base %1", "%block %base %0", "differ: the output at location 0"),
        ("OpStore %base", "OpStore %member", "differ"),
    ];
    check(assemble_newer, &source, &cases);
}

#[test]
fn the_members_of_a_struct_of_resources_take_the_next_bindings() {
    let shader = |binding: u32, globals: &str, indices: &str| {
        let text = fragment(
            &format!("OpDecorate %all DescriptorSet 0\nOpDecorate %all Binding {binding}"),
            &format!(
                "%pair = OpTypeArray %image %2\n{globals}
                %to_all = OpTypePointer UniformConstant %type
                %to_image = OpTypePointer UniformConstant %image
                %all = OpVariable %to_all UniformConstant"
            ),
            &format!(
                "%place = OpAccessChain %to_image %all {indices}
                %picture = OpLoad %image %place
                %texel = OpImageFetch %vec4 %picture %1
                OpStore %result %texel"
            ),
        );
        assemble(&text).unwrap()
    };
    let nested = |indices| shader(3, "%both = OpTypeStruct %pair %image\n%type = OpTypeArray %both %2", indices);
    assert_eq!(outcome(&nested("%1 %0 %1"), &shader(6, "%type = OpTypeArray %image %2", "%1")), "agree");
    for other in ["%0 %0 %1", "%1 %0 %0", "%1 %1"] {
        assert!(outcome(&nested("%1 %0 %1"), &nested(other)).starts_with("differ"), "{other}");
    }
}

#[test]
fn an_address_may_lie_in_two_words() {
    let source = "#version 460
        #extension GL_EXT_buffer_reference_uvec2 : require
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Far { uint word; }; layout(push_constant) uniform Push { uvec2 address; };
        void main() { Far(address).word = 20; }";
    check(|text| compile_glsl(text).unwrap(), source, &[("20", "20u", "agree"), ("20", "21", "differ")]);
}

#[test]
fn modules_that_can_leave_no_trace_agree() {
    let source = "#version 460
        layout(push_constant) uniform Push { uint mode; }; layout(binding = 0) buffer Out { uint word; };
        shared uint unread;
        void main() { if (mode * mode == 2) unread = 1; }";
    let cases = [("unread = 1", "unread = 2", "agree"), ("unread = 1", "word = 1", "differ")];
    check(|text| compile_glsl(text).unwrap(), source, &cases);
}
