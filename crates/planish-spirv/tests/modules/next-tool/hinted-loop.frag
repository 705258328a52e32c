#version 450
// The weights are constants once the hint is obeyed.
// keeps: OpImageSampleImplicitLod
// speed drops: OpLoopMerge
// speed drops: Exp
#extension GL_EXT_control_flow_attributes : require
layout(location=0) in vec2 uv; layout(location=0) out vec4 o; layout(binding=0) uniform sampler2D s; layout(binding=1) uniform U { vec2 step; } u;
void main() { vec4 a = vec4(0); float total = 0.0;
  [[unroll]] for (int i = -10; i <= 10; i++) { float w = exp(float(-i * i) / 32.0); a += texture(s, uv + u.step * float(i)) * w; total += w; }
  o = a / total; }
