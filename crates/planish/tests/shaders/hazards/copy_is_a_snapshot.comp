#version 450
// One copy is read before its original changes, and the other after.
layout(local_size_x = 1) in;
struct Row { uint words[20]; };
layout(set = 0, binding = 0) readonly buffer In { Row rows[]; };
layout(set = 0, binding = 1) buffer Out { Row row; uint results[]; };
uint pick(Row from, uint index) { return from.words[index % 20u]; }
void main() {
  uint index = rows[0].words[0], early = pick(rows[1], index);
  row = rows[2];
  Row old = row;
  row.words[index % 20u] = ~early;
  results[0] = pick(old, index);
  results[1] = early;
}
