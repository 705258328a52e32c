#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Items { uint words[]; };

void main() {
    uint i = gl_LocalInvocationIndex, at = i * 8u;
    uint key = words[at], first = words[at + 4u], second = words[at + 6u];
    words[at] = second * 3u;
    words[at + 4u] = key;
    words[at + 6u] = first;
    words[at + 64u] = i * 27u;
}
