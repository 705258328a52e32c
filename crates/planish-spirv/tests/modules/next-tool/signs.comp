#version 450
// The casts are idle in SPIR-V, but naga takes the sign of each operation from its operand.
// keeps: OpBitcast %int
layout(binding = 0) buffer Data { uint word; int shifted; float converted; };
void main() {
    int number = int(word);
    shifted = number >> 2;
    converted = float(number);
}
