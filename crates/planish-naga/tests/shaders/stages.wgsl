// Stage inputs and outputs, layouts, and every kind of texture operation.
enable f16;
enable dual_source_blending;

struct Light { @size(32) colour: vec3f, @align(16) power: f32, fade: vec2h }
struct Scene { view: mat4x4f, @align(64) lights: array<Light, 2>, @size(32) time: f32 }
struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) layer: u32,
    @location(3) @interpolate(linear, centroid) shade: f32,
}
struct Blended { @location(0) @blend_src(0) colour: vec4f, @location(0) @blend_src(1) mask: vec4f }

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(3) var<storage> never_used: array<f32>;
@group(0) @binding(4) var<storage> used_in_dead_code: array<f32>;
@group(1) @binding(0) var albedo: texture_2d_array<f32>;
@group(1) @binding(1) var shadow: texture_depth_2d;
@group(1) @binding(2) var filtering: sampler;
@group(1) @binding(3) var comparing: sampler_comparison;
@group(1) @binding(4) var canvas: texture_storage_2d<r32uint, read_write>;
@group(1) @binding(5) var plain: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(2) at: vec3f) -> Varyings {
    var out: Varyings;
    out.position = scene.view * vec4(at, 1.0);
    out.uv = at.xy + textureSampleLevel(plain, filtering, at.xy, 1.0).xy;
    out.layer = index & 1u;
    if false { out.shade = used_in_dead_code[0]; }
    return out;
}

fn tap(t: texture_2d<f32>, s: sampler, uv: vec2f) -> vec4f {
    return textureSample(t, s, uv, vec2(1, -1)) + textureSampleBias(t, s, uv, 0.5) + textureGather(2, t, s, uv);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> Blended {
    let slope = dpdxFine(in.uv) + fwidth(in.uv);
    let base = textureSample(albedo, filtering, in.uv, in.layer);
    if base.a < 0.1 { discard; }
    var colour = tap(plain, filtering, in.uv) + tap(plain, filtering, in.uv.yx);
    if front {
        colour += base * textureSampleGrad(plain, filtering, in.uv, slope, slope.yx);
        colour.x += textureSampleCompareLevel(shadow, comparing, in.uv, in.shade);
    }
    colour.y *= textureSampleCompare(shadow, comparing, in.uv, 0.5) + textureLoad(shadow, vec2i(in.uv), 0);
    let light = scene.lights[in.layer];
    colour += vec4(light.colour * light.power, f32(light.fade.x * 0.5h) + scene.time);
    return Blended(colour, vec4f(vec2f(textureDimensions(albedo, 1)), f32(textureNumLayers(albedo)), 1.0));
}

@compute @workgroup_size(2, 1, 3)
fn paint(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2(id.x + 2u * id.z, id.y);
    let old = textureLoad(canvas, at);
    textureStore(canvas, at, old + 1u);
    textureBarrier();
    textureStore(canvas, at, old + textureLoad(canvas, at));
}
