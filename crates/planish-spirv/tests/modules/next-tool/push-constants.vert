#version 450
// Reflection must still find both members, and SPIRV-Cross's HLSL must compile.
// keeps: OpAccessChain*%pc %int_0
// keeps: OpAccessChain*%pc %int_1
// lacks: OpLoad %Push
layout(push_constant) uniform Push { vec2 scale; vec2 shift; } pc;
layout(binding=0) uniform Ubo { float z; float w; } u;
layout(location=0) in vec2 p;
void main() { gl_Position = vec4(p * pc.scale + pc.shift, u.z, u.w); }
