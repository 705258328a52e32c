// The shader of the examples in the documentation.
//     glslangValidator -V scale.comp -o scale.spv
#version 450
layout(local_size_x = 64) in;

layout(constant_id = 0) const float GAIN = 1.0;
layout(constant_id = 1) const bool CLAMP = true;

layout(set = 0, binding = 0) buffer Samples { float samples[]; };

float scaled(float x) {
    float y = x * GAIN;
    if (CLAMP) y = clamp(y, -1.0, 1.0);
    return y;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    samples[i] = scaled(samples[i]);
}
