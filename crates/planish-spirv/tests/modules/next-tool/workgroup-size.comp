#version 450
// gl_WorkGroupSize.x becomes the scalar specialisation constant, which SPIRV-Cross's Vulkan GLSL never declares.
// keeps: CompositeExtract*%gl_WorkGroupSize
layout(local_size_x_id = 0) in;
layout(set = 0, binding = 1) buffer Out { uint out_[]; };
void main() { out_[gl_LocalInvocationIndex] = gl_WorkGroupSize.x * gl_LocalInvocationIndex; }
