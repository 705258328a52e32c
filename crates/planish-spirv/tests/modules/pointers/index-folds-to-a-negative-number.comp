// The access never runs, but `spirv-val` refuses a negative constant as an index wherever it stands.
// keeps: OpAccessChain
// lacks: OpAccessChain*%int_n1
#version 450
layout(binding = 0) buffer Data { uint never; uint words[4]; };

void clear(int index) {
    if (never != 0u) words[index - 1] = 0u;
}

void main() {
    clear(0);
}
