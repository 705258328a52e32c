// Local arrays of textures, filled and read in loops that must be unrolled, with and without a hint.
// Uses: t2+smooth t1+smooth t0+smooth
Texture2D t0 : register(t0);
Texture2D t1 : register(t1);
Texture2D t2 : register(t2);
SamplerState smooth : register(s3);

struct Light { Texture2D shadow; float weight; };

float4 main(float2 uv : TEXCOORD, nointerpolation int taps : TAPS) : SV_Target {
    Texture2D maps[3];
    maps[0] = t0;
    maps[1] = t1;
    maps[2] = t2;
    Light lights[3];
    [unroll] for (int i = 0; i < 3; i++) {
        lights[i].shadow = maps[2 - i];
        lights[i].weight = i + 1;
    }
    float4 sum = 0;
    for (int j = 0; j < 3; j++) {
        if (uv.x < j) continue;
        Texture2D shadow = lights[j].shadow;
        for (int k = 0; k < taps; k++) sum += shadow.SampleLevel(smooth, uv + k, 0) * lights[j].weight;
        if (sum.a > 9) break;
    }
    return sum;
}
