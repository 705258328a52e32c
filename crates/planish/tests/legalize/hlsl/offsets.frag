// Offsets that are constant only after inlining and unrolling.
// Uses: image image+smooth image+smooth image+smooth
Texture2D image : register(t0);
SamplerState smooth : register(s1);

float4 tap(float2 uv, int2 offset) { return image.SampleLevel(smooth, uv, 0, offset); }

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 sum = image.Load(int3(uv, 0));
    [unroll] for (int x = -1; x <= 1; x++) sum += tap(uv, int2(x, 2));
    return sum;
}
