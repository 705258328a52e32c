#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) buffer C { uint c[]; };

void main() {
    uint x = gl_GlobalInvocationID.x;
    c[x] += a[x] + b[x + 1u] * 2u;
}
