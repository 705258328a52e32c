#version 450
// A variable `x` goes through each kind of control flow. Each probe counts how often `told` is the same.
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer In { uint in_[]; };
layout(set = 0, binding = 1) buffer Out { uint out_[]; };
shared uint told;
#define PROBE(n) atomicAdd(out_[2u * n + uint(atomicOr(told, 0u) != x)], 1u)

struct Pair { uint first; uvec2 rest; uint table[4]; };
uint total;

uint scrambled(uint x) {
  PROBE(0u);
  if ((x & 4u) != 0u) return x;
  x = x * 5u + 1u;
  PROBE(1u);
  return x;
}

void bump(inout Pair pair, uint by) {
  pair.rest.y += by;
  pair.table[by & 3u] = pair.first;
  total += by;
}

void main() {
  atomicExchange(told, 0u);
  total = 0u;
  uint a = in_[0], b = in_[1];
  uint x = 7u;
  PROBE(2u);
  // A copy takes effect where it stands, and not where its value was computed.
  if ((a & 1u) != 0u) { PROBE(3u); x = b; PROBE(4u); }
  PROBE(5u);
  // This becomes a select.
  if ((a & 2u) != 0u) x = a + 1u; else x ^= b;
  PROBE(6u);
  // These are fused.
  bool c = (b & 1u) != 0u;
  if (c) { out_[64] = a; x += 3u; }
  if (c) { x *= 9u; PROBE(7u); }
  PROBE(8u);
  // The loop's header is the arm's first block.
  if ((b & 2u) != 0u) {
    x = 11u;
    for (uint i = 0u; i < a; i++) { PROBE(9u); if (in_[i] > 200u) break; }
  }
  for (uint i = 0u; i < (b & 7u); i++) {
    PROBE(10u);
    if ((in_[i] & 3u) == 0u) { x = i; continue; }
    if (in_[i] > 220u) { x = 99u; break; }
    x += a * b;
  }
  // This is unrolled.
  for (uint i = 0u; i < 2u; i++) { x += in_[2u + i]; }
  PROBE(11u);
  switch (a & 3u) {
    case 0u: x = 1u;
    case 1u: PROBE(12u); x += 2u; break;
    case 2u: x = b; break;
  }
  PROBE(13u);

  Pair pair = Pair(x, uvec2(a, b), uint[4](0u, 0u, 0u, 0u));
  bump(pair, scrambled(a));
  bump(pair, b);
  out_[65] = pair.rest.x + pair.rest.y + pair.table[a & 3u] + total;
}
