#version 450
// A struct that is built in a loop and used after it leaves as a copy, which SPIRV-Cross can assign in HLSL.
// keeps: OpLoopMerge
// gains: OpCopyObject %Pair
struct Pair { uint low, high; };
layout(binding = 0) buffer Data { uint words[]; };
shared Pair last;
void main() {
    Pair pair;
    for (uint i = 0u; ; i++) {
        pair = Pair(words[i], words[i + 1u]);
        last = pair;
        if (words[i + 2u] == 0u) break;
    }
    barrier();
    words[0] = last.low;
    barrier();
    last = pair;
}
