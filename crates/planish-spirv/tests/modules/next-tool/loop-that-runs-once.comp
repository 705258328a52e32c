#version 450
// `do { .. } while (false)` needs no switch.
// keeps: OpStore
// lacks: OpSwitch
// lacks: OpUndef
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer In { uint in_[]; };
layout(set = 0, binding = 1) buffer Out { uint out_[]; };
void main() {
  uint t = gl_LocalInvocationIndex, v = in_[t];
  do { } while (false);
  do { if (v == 1u) break; v += 5u; if (t > 9u) { v = in_[v & 63u]; if (v > 1u) continue; v ^= t; } v *= in_[t + 1u]; } while (false);
  out_[t] = v;
}
