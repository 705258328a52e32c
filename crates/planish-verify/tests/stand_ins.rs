//! Pairs that differ only in what they ask of the stand-in, or in their cooperative matrices.

use planish_testkit::compile_glsl_with;
use planish_verify::{Outcome, Settings, verify};

/// A stage and its declarations.
type Shader = (&'static str, &'static str);

const RAYS: &str = "#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scenes[2];
layout(binding = 1) buffer Out { float f[]; };
layout(shaderRecordEXT) buffer Record { float near, far; };
struct Payload { float colour; uint depth; };
#define i (gl_LaunchIDEXT.x + gl_LaunchSizeEXT.x * gl_LaunchIDEXT.y)
#define trace(scene, t) traceRayEXT(scenes[scene], 0, 255, 0, 0, 0, vec3(f[i]), t, vec3(1), far, 0)
";
const GENERATION: Shader = ("rgen", "layout(location = 0) rayPayloadEXT Payload p;");
const ANY_HIT: Shader = ("rahit", "layout(location = 0) rayPayloadInEXT Payload p; hitAttributeEXT vec2 uv;");
const INTERSECTION: Shader = ("rint", "hitAttributeEXT vec2 uv;");
const COMPUTE: Shader = (
    "comp",
    "#extension GL_EXT_ray_query : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_shader_clock : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Out { float f[]; };
layout(binding = 2) uniform sampler2D picture;
#define i gl_GlobalInvocationID.x
#define start(q, mask) rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, mask, vec3(f[i]), 0, vec3(1), 9)
#define fetch(x) sparseTexelsResidentARB(sparseTexelFetchARB(picture, ivec2(i, x), 0, texel))
#define load(m, at, by_column) fcoopmatNV<32, gl_ScopeSubgroup, 4, 4> m; coopMatLoadNV(m, f, at, 4, by_column)
#define store(m) coopMatStoreNV(m, f, 64, 4, false)
",
);

fn outcome((stage, declarations): Shader, bodies: [&str; 2]) -> Outcome {
    let [before, after] = bodies.map(|body| {
        let source = format!(
            "#version 460\n{}{declarations}\nvoid main() {{ {body} }}",
            if stage == "comp" { "" } else { RAYS }
        );
        compile_glsl_with(&source, stage, &["--target-env", "vulkan1.2"]).unwrap()
    });
    let mut settings = Settings::default();
    settings.trials = 60;
    verify(&before, &after, &settings).outcome
}

#[test]
fn a_changed_call_is_a_difference() {
    for (shader, before, after, mention) in [
        (GENERATION, "trace(0, near);", "f[i] = f[i];", "was OpTraceRayKHR and is absent"),
        (GENERATION, "trace(0, near); trace(0, near);", "trace(0, near);", "effect 1"),
        (GENERATION, "trace(0, near);", "trace(1, near);", "value 0 of OpTraceRayKHR"),
        (GENERATION, "trace(0, near);", "trace(0, far);", "value 9 of OpTraceRayKHR"),
        (GENERATION, "p.depth = 1; trace(0, near);", "trace(0, near); p.depth = 1;", "value 15 of"),
        (GENERATION, "p.colour = 1; trace(0, near); f[i] = p.colour;", "p.colour = 1; trace(0, near); f[i] = 1;", "f["),
        (
            GENERATION,
            "trace(0, near); trace(0, near); f[i] = p.colour;",
            "trace(0, near); float first = p.colour; trace(0, near); f[i] = first;",
            "f[",
        ),
        (ANY_HIT, "p.colour = uv.x;", "p.colour = uv.y;", "IncomingRayPayloadKHR[0]"),
        (ANY_HIT, "p.depth++; ignoreIntersectionEXT;", "ignoreIntersectionEXT;", "IncomingRayPayloadKHR[1]"),
        (ANY_HIT, "ignoreIntersectionEXT;", "terminateRayEXT;", "is OpTerminateRayKHR"),
        (
            INTERSECTION,
            "uv.x = far; reportIntersectionEXT(near, 0);",
            "reportIntersectionEXT(near, 0); uv.x = far;",
            "value 2",
        ),
        (
            INTERSECTION,
            "reportIntersectionEXT(near, 0); f[i] = gl_RayTmaxEXT;",
            "f[i] = gl_RayTmaxEXT; reportIntersectionEXT(near, 0);",
            "f[",
        ),
        (
            COMPUTE,
            "start(q, 1); f[i] = float(rayQueryProceedEXT(q));",
            "start(q, 2); f[i] = float(rayQueryProceedEXT(q));",
            "f[",
        ),
        (
            COMPUTE,
            "start(q, 1); while (rayQueryProceedEXT(q)) rayQueryConfirmIntersectionEXT(q); f[i] = rayQueryGetIntersectionTEXT(q, true);",
            "start(q, 1); while (rayQueryProceedEXT(q)); f[i] = rayQueryGetIntersectionTEXT(q, true);",
            "f[",
        ),
        (COMPUTE, "vec4 texel; f[i] = float(fetch(0));", "vec4 texel; f[i] = float(fetch(1));", "f["),
        (COMPUTE, "load(a, 0, false); store(a);", "load(a, 0, true); store(a);", "f["),
        (
            COMPUTE,
            "load(a, 0, false); load(b, 16, false); store(coopMatMulAddNV(a, b, a));",
            "load(a, 0, false); load(b, 16, false); store(coopMatMulAddNV(b, a, a));",
            "f[",
        ),
    ] {
        match outcome(shader, [before, after]) {
            Outcome::Differ(difference) => assert!(difference.to_string().contains(mention), "{after}: {difference}"),
            other => panic!("{after}: {other:?}"),
        }
    }
}

#[test]
fn a_buffer_of_bfloat16_is_filled_with_ordinary_numbers() {
    // The modules differ only for values from 0.5 to 0.75. Older assemblers lack the type, so it is spelled in words.
    let [before, after] = [0.5, 0.75].map(|limit| {
        let text = format!(
            r#"OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %buffer
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %Block Block
            OpMemberDecorate %Block 0 Offset 0
            %void = OpTypeVoid
            !0x40016 %brain 16 0
            %action = OpTypeFunction %void
            %bool = OpTypeBool
            %float = OpTypeFloat 32
            %limit = OpConstant %float {limit}
            %Block = OpTypeStruct %brain
            %Pointer = OpTypePointer StorageBuffer %Block
            %zero = OpConstantNull %Block
            %buffer = OpVariable %Pointer StorageBuffer
            %main = OpFunction %void None %action
            %start = OpLabel
            %old = OpLoad %Block %buffer
            %bits = OpCompositeExtract %brain %old 0
            %value = OpFConvert %float %bits
            %is_low = OpFOrdLessThan %bool %value %limit
            %new = OpSelect %Block %is_low %zero %old
            OpStore %buffer %new
            OpReturn
            OpFunctionEnd"#
        );
        planish_testkit::assemble(&text).unwrap()
    });
    let mut settings = Settings::default();
    settings.trials = 60;
    assert!(matches!(verify(&before, &after, &settings).outcome, Outcome::Differ(_)));
}

#[test]
fn what_an_optimiser_may_do_is_no_difference() {
    for (shader, before, after) in [
        (GENERATION, "trace(0, near); f[i] = p.colour;", "p.depth = 3; trace(0, near); f[i] = p.colour;"),
        (GENERATION, "trace(0, near / 3); f[i] = p.colour;", "trace(0, near * (1.0 / 3)); f[i] = p.colour;"),
        (ANY_HIT, "p.depth = p.depth; f[i] = uv.x;", "f[i] = uv.x;"),
        (INTERSECTION, "vec2 unused = uv; reportIntersectionEXT(near, 0);", "reportIntersectionEXT(near, 0);"),
        (
            COMPUTE,
            "start(unused, 1); rayQueryProceedEXT(unused); start(q, 1); f[i] = float(rayQueryProceedEXT(q));",
            "start(q, 1); f[i] = float(rayQueryProceedEXT(q));",
        ),
        (COMPUTE, "vec4 texel; fetch(1); f[i] = float(fetch(0) && fetch(0));", "vec4 texel; f[i] = float(fetch(0));"),
        (COMPUTE, "clock2x32ARB(); f[i] = clock2x32ARB().x;", "f[i] = clock2x32ARB().x;"),
        (COMPUTE, "load(a, 0, false); store(a * 2.0);", "load(a, 0, false); store(a + a);"),
    ] {
        let outcome = outcome(shader, [before, after]);
        assert!(matches!(outcome, Outcome::Agree), "{after}: {outcome:?}");
    }
}
