//! Buffers keep their bytes in languages that cannot state a layout.

use planish::Options;
use planish::shader::{Shader, Text};

use crate::spirv::of_glsl;
use crate::{assert_agree, assert_mentions, parse, refusal, spirv_of, variants, write};

const GLSL: Text = Text::Glsl { entry_point: None };

fn through_glsl(shader: Shader) -> Vec<u32> {
    planish_testkit::compile_glsl(&write(shader, GLSL, &Options::default())).unwrap()
}

#[track_caller]
fn assert_survives(glsl: &str) {
    let shader = of_glsl("comp", &format!("#extension GL_EXT_scalar_block_layout : require\n{glsl}"));
    let before = shader.clone().into_spirv().unwrap();
    for (options, text) in variants() {
        assert_agree(&before, &spirv_of(&write(shader.clone(), text, &options)));
    }
    if !glsl.contains("push_constant") {
        assert_agree(&before, &through_glsl(shader.clone()));
    }
    for language in [Text::Msl, Text::Hlsl] {
        write(shader.clone(), language, &Options::default());
    }
}

#[test]
fn gaps_are_kept() {
    assert_survives(
        "layout(binding = 0) buffer B { layout(offset = 8) uint a; layout(offset = 32) uint b; uint rest[]; };
        layout(binding = 1) uniform U { layout(offset = 16) uint u; };
        void main() { a = b + u; rest[0] = rest.length(); }",
    );
}

#[test]
fn arrays_keep_their_strides() {
    assert_survives(
        "struct Pair { float x; uint y; };
        layout(binding = 0, std140) buffer B { float s[3]; Pair pairs[2]; vec2 grid[2][2]; uint n; uint rest[]; };
        layout(binding = 1) uniform U { float weights[3]; };
        void main() {
            float copy[3] = s; s = weights; s[n % 3u] += copy[(n + 1u) % 3u];
            pairs[n & 1u] = pairs[0]; grid[1][n & 1u].y = pairs[1].x; atomicAdd(rest[1], rest.length());
        }",
    );
}

#[test]
fn matrices_keep_their_order_and_stride() {
    assert_survives(
        "struct Inner { mat2x3 m; float f; };
        layout(binding = 0, std140, row_major) buffer B { mat4x3 a; mat3x2 list[2]; Inner inner; uint n; vec3 v; };
        layout(binding = 1) uniform U { mat2 small; layout(row_major) mat3x2 wide; };
        void main() {
            v = a * vec4(small[1], small[n & 1u]) + a[n & 3u] + inner.m[1];
            a[1] = v; a[2][n % 3u] = wide[2].y; list[n & 1u] = wide;
            Inner copy = inner; copy.m[0].z = copy.f; inner = copy;
        }",
    );
}

#[test]
fn vectors_may_be_packed() {
    assert_survives(
        "struct Vertex { vec3 position; vec2 uv; };
        layout(binding = 0, scalar) buffer B { float f; vec3 v; mat3 m; vec3 list[2]; Vertex vertices[]; };
        void main() { list[1] = m * v + f; vertices[1] = vertices[0]; vertices[2].uv.y = list[0].z; }",
    );
}

#[test]
fn push_constants_may_have_arrays_with_constant_indices() {
    let glsl = "layout(binding = 0) buffer B { vec4 r; uint n; };
        layout(push_constant) uniform P { layout(offset = 16) vec4 rows[2]; }; void main() { r = rows[0] * rows[1]; }";
    assert_survives(glsl);
    let indexed = of_glsl("comp", &glsl.replace("rows[1]", "rows[n]"));
    assert_mentions(&refusal(indexed, Text::Wgsl), &["a run-time index into an array of push constants"]);
}

#[test]
fn an_aligned_member_of_wgsl_is_padded_in_glsl() {
    let wgsl = "struct S { a: u32, @align(16) b: u32 } @group(0) @binding(0) var<storage, read_write> s: S;
        @compute @workgroup_size(1) fn main() { s.b = s.a + u32(m[1].x); }
        @group(0) @binding(1) var<uniform> m: mat2x2f;";
    assert_agree(&spirv_of(wgsl), &through_glsl(parse(wgsl)));
}

#[test]
fn a_layout_that_cannot_be_had_is_refused() {
    let uniform = |ty: &str, value: &str| {
        parse(&format!(
            "enable f16; struct S {{ a: f16, b: {ty} }} @group(0) @binding(0) var<uniform> s: S;
            @fragment fn main() -> @location(0) f32 {{ return f32({value}); }}"
        ))
    };
    assert_mentions(&refusal(uniform("vec2h", "s.b.x"), Text::Hlsl), &["`b` at offset 4"]);
    write(uniform("f32", "s.b"), Text::Hlsl, &Options::default());
    let distant =
        "layout(binding = 0) uniform U { layout(offset = 8192) float far; }; layout(location = 0) out float o;
        void main() { o = far; }";
    assert_mentions(&refusal(of_glsl("frag", distant), GLSL), &["`far` at offset 8192", "SPIRV-Cross"]);
}

#[test]
fn what_direct3d_would_move_to_a_row_of_its_own_is_refused() {
    let pushed = |members: &str, value: &str| {
        let block = format!("struct I {{ float a; }}; layout(push_constant) uniform P {{ {members} }};");
        of_glsl("frag", &format!("{block} layout(location = 0) out float o; void main() {{ o = {value}; }}"))
    };
    assert_mentions(&refusal(pushed("float x; I i;", "x + i.a"), Text::Hlsl), &["`i` at offset 4"]);
    assert_mentions(&refusal(pushed("float x; float w[2];", "x + w[1]"), Text::Hlsl), &["`w` at offset 4"]);
    write(pushed("vec4 x; I i;", "x.x + i.a"), Text::Hlsl, &Options::default());
    let halves = "enable f16; struct S { m: mat4x4h } @group(0) @binding(0) var<uniform> s: S;
        @fragment fn main() -> @location(0) f32 { return f32(s.m[1].x); }";
    assert_mentions(&refusal(parse(halves), Text::Hlsl), &["a 16-bit matrix of 4 rows"]);
}

#[test]
fn an_override_with_no_default_gets_none_when_a_buffer_is_laid_out_again() {
    let wgsl = "override n: f32; @group(0) @binding(0) var<uniform> m: mat2x2f;
        @fragment fn main() -> @location(0) f32 { return m[1].x * n; }";
    assert_mentions(&refusal(parse(wgsl), GLSL), &["`n` has no default"]);
}
