// An array of arrays of descriptors, which Vulkan lacks.
// Uses: tiles[5]+smooth tiles[?]+smooth
Texture2D tiles[2][3] : register(t0);
SamplerState smooth : register(s6);
cbuffer Settings : register(b7) { int row; uint column; };

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D last = tiles[1][2], chosen = tiles[row][column];
    return last.Sample(smooth, uv) + chosen.Sample(smooth, uv);
}
