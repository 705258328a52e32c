// The index passes through a call and a variable before it selects a texture and a buffer.
// keeps: OpDecorate %* NonUniform
// drops: OpFunctionCall
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[];
layout(binding = 1) buffer Tint { vec4 tint; } tints[];
layout(location = 0) flat in uint material;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 shade(uint index) {
    nonuniformEXT uint copy = index;
    return texture(textures[copy], uv) * tints[copy].tint;
}

void main() { colour = shade(material); }
