//! SPIR-V as text.

use planish::Options;
use planish::shader::{Shader, Text};
use planish_testkit::compile_glsl_with;

use crate::{assert_mentions, refusal, run, spirv_of, variants, write};

pub fn of_glsl(stage: &str, glsl: &str) -> Shader {
    Shader::from_spirv(
        compile_glsl_with(&format!("#version 450\n{glsl}"), stage, &["--target-env", "vulkan1.1"]).unwrap(),
    )
}

#[test]
fn instructions_that_wgsl_lacks_keep_their_results() {
    let original = compile_glsl_with(
        "#version 450
        #extension GL_ARB_gpu_shader_int64 : require
        layout(binding = 0) buffer B { uint d[40]; };
        struct Cell { uint hits; uint plain; };
        shared Cell cells[2];
        void main() {
            uint a = d[0], b = d[1], high, low, carry;
            int x = int(a), y = int(b) | 1, signed_high, signed_low, exponent;
            float f = float((x & 63) - 32), whole;
            umulExtended(a, b, high, low);
            imulExtended(x, y, signed_high, signed_low);
            d[16] = high; d[17] = low; d[18] = signed_high; d[19] = signed_low;
            d[20] = uaddCarry(a, b, carry); d[21] = carry;
            d[22] = usubBorrow(a, b, carry); d[23] = carry;
            d[24] = (x & 0xFFFF) % (y & 0xFF);
            d[25] = floatBitsToUint(mod(f, 4.0) + modf(f / 4, whole) + whole + frexp(f + 64, exponent)) + exponent;
            d[26] = uint(isnan(uintBitsToFloat(a))) + 2 * uint(isinf(uintBitsToFloat(b << 23)));
            d[27] = floatBitsToUint(outerProduct(vec2(f, 1), vec3(2, f, 3))[1].x);
            d[28] = bitfieldInsert(a, b, 4, 8) + bitfieldExtract(x, 3, 5) + findMSB(a) + bitCount(b);
            d[29] = floatBitsToUint(a > b ? 1.0 / 0.0 : f);
            uvec2 halves = unpackUint2x32(packUint2x32(uvec2(a, b)) + 0xFFFFFFFFul);
            d[30] = halves.x; d[31] = halves.y;
            cells = Cell[2](Cell(a, 1), Cell(b, 2));
            d[32] = atomicCompSwap(cells[a & 1].hits, b, 5u) + atomicMax(cells[0].hits, 3u);
            Cell copy = cells[b & 1];
            d[33] = copy.hits + copy.plain + atomicAdd(d[34], 1u);
        }",
        "comp",
        &["-g"],
    )
    .unwrap();
    for (options, text) in variants() {
        let words = spirv_of(&write(Shader::from_spirv(original.clone()), text, &options));
        for input in planish_testkit::inputs().iter().flat_map(|memory| memory.buffers.chunks(40).take(6)) {
            assert_eq!(run(&original, &[], input), run(&words, &[], input));
        }
    }
}

#[test]
fn a_stages_variables_become_its_arguments_and_result() {
    let vertex = of_glsl(
        "vert",
        "layout(location = 1) in mat2 turn;
        layout(location = 2) out Block { vec2 uv; flat int layer; noperspective float weights[2]; } block;
        invariant gl_Position;
        void main() {
            block.uv = turn[1]; block.layer = gl_VertexIndex; block.weights = float[](1, 2);
            gl_Position = vec4(turn[0], 0, 1);
        }",
    );
    let parts = [
        "@location(1) turn_0: vec2f, @location(2) turn_1: vec2f",
        "@builtin(vertex_index) gl_VertexIndex: u32",
        "@location(3) @interpolate(flat) layer: i32,",
        "@location(5) @interpolate(linear) weights_1: f32,",
        "@builtin(position) @invariant gl_Position: vec4f,",
    ];
    assert_mentions(&write(vertex, Text::Wgsl, &Options::default()), &parts);
}

#[test]
fn textures_get_their_kinds_from_their_uses() {
    let fragment = of_glsl(
        "frag",
        "layout(binding = 0) uniform texture2DArray colours;
        layout(binding = 1) uniform texture2D depths;
        layout(binding = 2) uniform sampler filtering;
        layout(binding = 3) uniform samplerShadow comparing;
        layout(binding = 4, rgba16f) uniform writeonly image2D canvas;
        layout(location = 0) in vec3 at;
        layout(location = 0) out vec4 colour;
        void main() {
            colour = texture(sampler2DArray(colours, filtering), at) * texture(sampler2DShadow(depths, comparing), at);
            colour += textureGather(sampler2DArray(colours, filtering), at, 2);
            imageStore(canvas, textureSize(sampler2DArray(colours, filtering), 1).xz, colour);
        }",
    );
    let parts = [
        "depths: texture_depth_2d;",
        "comparing: sampler_comparison;",
        "texture_storage_2d<rgba16float,write>",
        "textureSample(colours, filtering, at.xy, i32(round(at.z)))",
        "textureSampleCompare(depths, comparing, at.xy, at.z)",
        "textureGather(2, colours,",
        "textureNumLayers(colours)",
    ];
    assert_mentions(&write(fragment.clone(), Text::Wgsl, &Options::default()), &parts);
    assert_mentions(&write(fragment, Text::Msl, &Options::default()), &["sample_compare("]);
}

#[test]
fn nagas_own_spirv_comes_back() {
    let words = spirv_of(include_str!("../shaders/stages.wgsl"));
    let code = write(Shader::from_spirv(words), Text::Wgsl, &Options::default());
    assert_mentions(&code, &["@blend_src(1)", "@size(32) colour: vec3f", "fn vertex(", "fn fragment(", "fn paint("]);
}

#[test]
fn what_wgsl_lacks_is_named() {
    let buffer = |declaration: &str, body: &str| {
        format!("{declaration}\nlayout(binding = 0) buffer B {{ uint d; }};\nvoid main() {{ {body} }}")
    };
    let cases = [
        ("geom", buffer("layout(points) in; layout(points, max_vertices = 1) out;", ""), "the stage Geometry"),
        ("comp", buffer("layout(binding = 0) buffer C { uint e; };", "d = e;"), "two resources on one binding"),
        ("vert", buffer("", "d = 1;"), "a vertex shader that has no position"),
        ("frag", buffer("", "d = gl_Layer;"), "the built-in Layer"),
        ("vert", buffer("", "gl_Position = vec4(0); gl_PointSize = 2;"), "the built-in PointSize"),
        (
            "comp",
            buffer("", "d = 1; memoryBarrierBuffer(); d = 2;"),
            "a memory barrier that is not beside a control barrier",
        ),
        (
            "comp",
            buffer("layout(binding = 1) uniform writeonly image2D i;", "imageStore(i, ivec2(0), vec4(0));"),
            "a storage image with no format",
        ),
    ];
    for (stage, glsl, feature) in cases {
        assert_mentions(&refusal(of_glsl(stage, &glsl), Text::Wgsl), &[&format!("WGSL cannot express {feature}")]);
    }
}
