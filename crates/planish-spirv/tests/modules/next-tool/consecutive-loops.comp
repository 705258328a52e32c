#version 450
// naga cannot read a loop whose merge block is the next loop's header.
// keeps: OpLoopMerge
layout(binding=0) buffer B { uint n; float v[]; };
void main() {
  uint m = n; float s = 0;
  for (uint i = 0; i < m; ++i) s += v[i];
  for (uint i = 0; i < m; ++i) s *= v[i];
  v[0] = s;
}
