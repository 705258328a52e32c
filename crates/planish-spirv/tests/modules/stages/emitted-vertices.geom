// Emitting a vertex reads the outputs, so the first store is live.
// keeps: OpStore %shade %float_1
// keeps: OpStore %shade %float_2
// keeps: OpEmitVertex
#version 460
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out float shade;

void main() {
    shade = 1.0;
    EmitVertex();
    shade = 2.0;
    EmitVertex();
}
