// Specialisation constants stay symbolic, as a length, a workgroup size and an operand. An unused one goes.
// keeps: SpecId 0
// keeps: SpecId 1
// keeps: OpSpecConstantOp
// keeps: BuiltIn WorkgroupSize
// drops: SpecId 2
#version 460
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint count = 2;
layout(constant_id = 2) const uint unused = 3;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    uint copy[count + 1];
    for (uint i = 0; i <= count; i++) copy[i] = data[i];
    data[0] = copy[1];
}
