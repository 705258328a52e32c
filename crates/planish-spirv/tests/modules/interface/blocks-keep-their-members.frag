// Unused members, outputs and inputs that force sample shading stay. An unused resource and a plain input go.
// keeps: OpMemberDecorate %Settings 0 Offset 0
// keeps: OpMemberDecorate %Settings 2 Offset 32
// keeps: OpTypeStruct %float %v4float %mat2v2float
// keeps: OpDecorate %unwritten Location 1
// keeps: OpDecorate %per_sample Sample
// drops: Binding 1
// drops: %unread
#version 460
layout(binding = 0) uniform Settings { float before; vec4 tint; mat2 after; };
layout(binding = 1) uniform sampler2D unused;
layout(location = 0) in float unread;
layout(location = 1) sample in float per_sample;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 unwritten;

void main() { colour = tint; }
