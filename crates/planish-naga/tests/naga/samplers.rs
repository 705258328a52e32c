//! Combined images and samplers.

use planish::shader::Text;
use planish::{Change, Notice, Options, Step};

use crate::spirv::of_glsl;
use crate::{assert_agree, assert_mentions, options, parse, refusal};

const SHADER: &str = "
    layout(set = 1, binding = 2) uniform sampler2D albedo;
    layout(set = 1, binding = 3) uniform sampler2DShadow shadow;
    layout(set = 1, binding = 4) uniform sampler2D table;
    layout(location = 0) in vec3 uv; layout(location = 0) out vec4 colour;
    vec4 look(float scale, sampler2D map, vec2 at) { return scale * texture(map, at / vec2(textureSize(map, 0))); }
    float lit(sampler2DShadow map) { return texture(map, uv); }
    void main() { colour = look(2.0, albedo, uv.xy) * lit(shadow) + texelFetch(table, ivec2(1), 0); }";

#[test]
fn they_are_split_in_variables_arrays_and_parameters() {
    let arrays =
        SHADER.replace("sampler2D albedo", "sampler2D albedo[3]").replace("2.0, albedo", "2.0, albedo[int(uv.z > 0)]");
    for source in [SHADER, &arrays] {
        let before = of_glsl("frag", source).into_spirv().unwrap();
        let split = Step::Change(Change::SplitCombinedSamplers);
        for steps in [vec![split.clone()], vec![split.clone(), Step::Optimize], vec![Step::Optimize, split]] {
            let after = planish::optimize(&before, &options(|it| it.steps = steps)).unwrap().words;
            planish_testkit::validate(&after).unwrap();
            assert_agree(&before, &after);
            let text = planish_testkit::disassemble(&after).unwrap();
            assert_mentions(&text, &["%albedo_image Binding 2", "%albedo_sampler Binding 2"]);
            assert!(!text.contains("%albedo "), "{text}");
        }
    }
}

#[test]
fn in_wgsl_each_sampler_gets_a_binding_of_its_own() {
    let output = of_glsl("frag", SHADER).optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {}).unwrap();
    parse(&output.code);
    let declarations = [
        "@group(1) @binding(2) var albedo_image: texture_2d<f32>;",
        "@group(1) @binding(502) var albedo_sampler: sampler;",
        "@group(1) @binding(3) var shadow_image: texture_depth_2d;",
        "@group(1) @binding(503) var shadow_sampler: sampler_comparison;",
    ];
    assert_mentions(&output.code, &declarations);
    let moved = |name: &str, from| Notice::MovedSampler { name: name.into(), group: 1, from, to: from + 500 };
    assert_eq!(output.notices, [moved("albedo_sampler", 2), moved("shadow_sampler", 3)]);
}

#[test]
fn other_languages_are_left_to_spirv_cross() {
    assert_mentions(&refusal(of_glsl("frag", SHADER), Text::Msl), &["a combined image and sampler", "SPIRV-Cross"]);
}

#[test]
fn a_sampler_stays_among_the_bindings_that_webgpu_has() {
    let shader = of_glsl("frag", &SHADER.replace("binding = 2", "binding = 600"));
    let output = shader.optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {}).unwrap();
    assert_mentions(&output.code, &["@binding(100) var albedo_sampler"]);
}

#[test]
fn images_and_samplers_that_are_apart_already_are_left_alone() {
    let source = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        layout(location = 0) out vec4 o; void main() { o = texture(sampler2D(t, s), vec2(0.5)); }";
    let before = of_glsl("frag", source).into_spirv().unwrap();
    let split = options(|it| it.steps = vec![Step::Change(Change::SplitCombinedSamplers)]);
    let after = planish::optimize(&before, &split).unwrap().words;
    assert_agree(&before, &after);
    let text = planish_testkit::disassemble(&after).unwrap();
    assert_mentions(&text, &["%t Binding 0", "%s Binding 1"]);
    assert_eq!(text.matches(" Binding ").count(), 2, "{text}");
}

#[test]
fn one_in_a_struct_is_refused_by_name() {
    let text = r#"
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main"
        OpExecutionMode %main OriginUpperLeft
        OpName %material "material"
        OpDecorate %material DescriptorSet 0
        OpDecorate %material Binding 0
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %float = OpTypeFloat 32
        %image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %combined = OpTypeSampledImage %image
        %struct = OpTypeStruct %combined
        %pointer = OpTypePointer UniformConstant %struct
        %material = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %signature
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#;
    let split = options(|it| it.steps = vec![Step::Change(Change::SplitCombinedSamplers)]);
    let error = planish::optimize(&planish_testkit::assemble(text).unwrap(), &split).unwrap_err();
    assert_mentions(&error.to_string(), &["material", "a combined image and sampler in a struct"]);
}
