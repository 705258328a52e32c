// Textures chosen under constant conditions: by if, switch and early returns.
// Uses: third+smooth first+smooth second+smooth
Texture2D first : register(t0);
Texture2D second : register(t1);
Texture2D third : register(t2);
SamplerState smooth : register(s3);

static const bool DETAILED = true;

Texture2D by_return(int quality) {
    if (quality < 1) return first;
    if (quality == 1) return second;
    return third;
}

void by_switch(int quality, out Texture2D chosen) {
    switch (quality) {
    case 0: chosen = first; break;
    case 1: chosen = second; break;
    default: chosen = third; break;
    }
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D a, b;
    int quality = 0;
    if (DETAILED) quality++;
    if (quality > 0) a = third; else a = first;
    by_switch(quality - 1, b);
    Texture2D c = by_return(quality);
    return a.Sample(smooth, uv) + b.Sample(smooth, uv * 2) + c.Sample(smooth, uv * 3);
}
