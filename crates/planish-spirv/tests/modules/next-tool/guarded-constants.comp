#version 450
// These become constants that the validator or the next compiler would reject, in code that never runs.
// keeps: OpUDiv
// lacks: OpUDiv*%uint_0
// lacks: OpShiftLeftLogical*%uint_40
// lacks: OpAccessChain*%uint_40
layout(binding = 0) buffer Data { uint never, words[4]; };
void main() {
    uint zero = 0u, many = 40u;
    if (never == 1u) words[many] = words[0] / zero + (words[1] << many);
}
