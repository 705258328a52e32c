//! The promise of each flag that changes a module.

mod capabilities;
mod ids;
mod interface;
mod spec_constants;
mod strip;

use planish_testkit::{assemble, disassemble, validate};

use super::apply;

/// The listing of what the flags make of a module, which must be valid.
#[track_caller]
fn listing(module: &[u32], flags: &[&str]) -> String {
    let changed = apply(module, flags);
    validate(&changed).unwrap();
    disassemble(&changed).unwrap()
}

/// A compute shader with these lines, which are separated by semicolons, in its sections.
pub fn shader(capabilities: &str, annotations: &str, declarations: &str, code: &str) -> Vec<u32> {
    let model = if capabilities.contains("VulkanMemoryModel") { "Vulkan" } else { "GLSL450" };
    let variables = declarations.split(';').filter_map(|line| Some(line.split_once(" = OpVariable")?.0));
    let interface: String = variables.collect::<Vec<_>>().join(" ");
    let text = format!(
        "OpCapability Shader; {capabilities}; OpMemoryModel Logical {model}
        OpEntryPoint GLCompute %main \"main\" {interface}; OpExecutionMode %main LocalSize 1 1 1; {annotations}
        %void = OpTypeVoid; %signature = OpTypeFunction %void; %uint = OpTypeInt 32 0; {declarations}
        %main = OpFunction %void None %signature; %entry = OpLabel; {code}; OpReturn; OpFunctionEnd"
    );
    assemble(&text.replace(';', "\n")).unwrap()
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` is in:\n{text}");
    }
}

#[test]
fn changes_take_either_byte_order() {
    let words = planish_testkit::to_words(crate::EXAMPLE);
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    assert!(apply(&swapped, &["--strip-debug", "--compact-ids"]) == apply(&words, &["--strip-debug", "--compact-ids"]));
}
