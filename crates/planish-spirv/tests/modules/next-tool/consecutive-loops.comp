#version 450
// naga cannot read a loop whose merge block is the next loop's header.
// keeps: OpLoopMerge
layout(binding=0) buffer B { uint n; float v[]; };
void main() {
  uint m = n; float s = 1;
  for (uint i = 0; i < m; ++i) v[i] += s;
  for (uint i = 0; i < m; ++i) { s *= v[i]; v[i] = s; }
  v[0] = s;
}
