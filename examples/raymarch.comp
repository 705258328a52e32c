// Renders a few solids on a chequered floor by sphere tracing, with soft shadows and ambient
// occlusion. Each invocation writes one RGBA8 pixel.
//
// raymarch.spv is this file as glslang compiles it, with no optimisation:
//     glslangValidator -V --target-env vulkan1.1 examples/raymarch.comp -o examples/raymarch.spv
#version 450
layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const int MAX_STEPS = 96;
layout(constant_id = 1) const bool SHADOWS = true;

layout(push_constant) uniform Frame {
    uvec2 size;
    float time;
} frame;
layout(set = 0, binding = 0, std430) writeonly buffer Image { uint pixels[]; };

const float FAR = 30.0;
const uint SKY = 0u, FLOOR = 1u, COPPER = 2u, ENAMEL = 3u;

struct Ray { vec3 origin; vec3 direction; };
struct Surface { float distance; uint material; };
struct Material { vec3 albedo; float shininess; float metal; };

vec3 along(Ray ray, float t) { return ray.origin + ray.direction * t; }

float sphere(vec3 p, float radius) { return length(p) - radius; }

float ring(vec3 p, float radius, float thickness) {
    return length(vec2(length(p.xz) - radius, p.y)) - thickness;
}

Surface nearer(Surface a, Surface b) {
    if (a.distance < b.distance) return a;
    return b;
}

Surface scene(vec3 p) {
    Surface nearest = Surface(p.y, FLOOR);
    nearest = nearer(nearest, Surface(ring(p - vec3(0.0, 0.25, 0.0), 1.6, 0.25), COPPER));
    float bounce = 0.8 + 0.5 * abs(sin(frame.time));
    return nearer(nearest, Surface(sphere(p - vec3(0.0, bounce, 0.0), 0.8), ENAMEL));
}

// Gives how far along the ray the first surface lies.
Surface trace(Ray ray) {
    float t = 0.0;
    for (int i = 0; i < MAX_STEPS; i++) {
        Surface surface = scene(along(ray, t));
        if (surface.distance < 0.001 * t) return Surface(t, surface.material);
        t += surface.distance;
        if (t > FAR) break;
    }
    return Surface(FAR, SKY);
}

vec3 normalAt(vec3 p) {
    vec3 gradient;
    for (int axis = 0; axis < 3; axis++) {
        vec3 offset = vec3(0.0);
        offset[axis] = 0.002;
        gradient[axis] = scene(p + offset).distance - scene(p - offset).distance;
    }
    return normalize(gradient);
}

float visibility(Ray toLight) {
    if (!SHADOWS) return 1.0;
    float light = 1.0, t = 0.02;
    while (t < 8.0) {
        float clearance = scene(along(toLight, t)).distance;
        if (clearance < 0.0005) return 0.0;
        light = min(light, 12.0 * clearance / t);
        t += max(clearance, 0.02);
    }
    return light;
}

float openness(Ray outward) {
    float hidden = 0.0;
    for (int i = 1; i <= 4; i++) {
        float t = 0.08 * float(i);
        hidden += (t - scene(along(outward, t)).distance) / float(i);
    }
    return clamp(1.0 - 3.0 * hidden, 0.0, 1.0);
}

Material materialAt(uint material, vec3 p) {
    switch (material) {
    case COPPER: return Material(vec3(0.95, 0.55, 0.35), 48.0, 1.0);
    case ENAMEL: return Material(vec3(0.10, 0.25, 0.60), 96.0, 0.0);
    default:
        bool dark = ((int(floor(p.x)) ^ int(floor(p.z))) & 1) != 0;
        return Material(vec3(dark ? 0.25 : 0.6), 8.0, 0.0);
    }
}

vec3 sky(vec3 direction) {
    return mix(vec3(0.8, 0.85, 0.9), vec3(0.3, 0.5, 0.9), max(direction.y, 0.0));
}

vec3 shade(Ray ray) {
    Surface hit = trace(ray);
    if (hit.material == SKY) return sky(ray.direction);

    vec3 p = along(ray, hit.distance), normal = normalAt(p), sun = normalize(vec3(0.6, 0.7, -0.4));
    Material material = materialAt(hit.material, p);
    vec3 colour = material.albedo * sky(normal) * 0.3 * openness(Ray(p, normal));
    if (dot(normal, sun) > 0.0) {
        float highlight = pow(max(dot(normal, normalize(sun - ray.direction)), 0.0), material.shininess);
        vec3 reflected = material.albedo * dot(normal, sun) + mix(vec3(0.5), material.albedo, material.metal) * highlight;
        colour += reflected * visibility(Ray(p + normal * 0.01, sun));
    }
    return mix(colour, sky(ray.direction), smoothstep(0.3 * FAR, FAR, hit.distance));
}

Ray cameraRay(vec2 pixel) {
    vec2 screen = (2.0 * pixel - vec2(frame.size)) / float(frame.size.y);
    vec3 eye = vec3(0.0, 2.5, -5.0), forward = normalize(vec3(0.0, 0.6, 0.0) - eye);
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), forward)), up = cross(forward, right);
    return Ray(eye, normalize(screen.x * right - screen.y * up + 2.0 * forward));
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= frame.size.x || pixel.y >= frame.size.y) return;
    vec3 colour = shade(cameraRay(vec2(pixel) + 0.5));
    pixels[pixel.y * frame.size.x + pixel.x] = packUnorm4x8(vec4(pow(colour, vec3(1.0 / 2.2)), 1.0));
}
