#version 450
// The body stays out of the continue construct, and a case leaves the loop by way of its switch.
// keeps: OpSwitch
layout(binding = 0) buffer Data { uint words[]; };
void main() {
    for (uint i = 0u; i < words[0]; i++) {
        if (words[i] == 3u) continue;
        switch (words[i + 1u]) {
            case 1u: if (words[2] == i) break; words[3] = i; break;
            case 2u: return;
        }
        words[i + 4u] = i;
    }
    words[1] = 0u;
}
