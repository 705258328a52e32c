// A struct that is carried whole round a loop, and a texture that is set to the same on every path that sets it.
// Uses: flow+smooth mask+smooth
struct Walker { Texture2D field; float2 at; };

Texture2D flow : register(t0);
Texture2D mask : register(t1);
SamplerState smooth : register(s2);

Walker advance(Walker walker) {
    float2 push = walker.field.SampleLevel(smooth, walker.at, 0).xy;
    if (push.x == 0) return walker;
    walker.at += push;
    return walker;
}

Walker start(float2 at) {
    Walker walker = { flow, at };
    return walker;
}

float2 position(Walker walker) { return walker.at; }

float4 main(float2 uv : TEXCOORD, nointerpolation int steps : STEPS) : SV_Target {
    Walker walker = start(uv);
    Texture2D late;
    for (int i = 0; i < steps; i++) {
        walker = advance(walker);
        if (i > 1) late = mask;
    }
    return steps > 2 ? late.SampleLevel(smooth, position(walker), 0) : 0;
}
