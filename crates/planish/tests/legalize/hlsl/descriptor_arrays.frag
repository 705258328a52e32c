// An array of descriptors, copied whole and indexed at run time.
// Uses: atlas[?]+smooth atlas[2]+smooth atlas[?]+smooth
Texture2D atlas[4] : register(t0);
SamplerState smooth : register(s4);

struct Source { Texture2D pages[4]; SamplerState filter; };

float4 from_array(Texture2D pages[4], int page, float2 uv) { return pages[page].Sample(smooth, uv); }
float4 from_struct(Source source, int page, float2 uv) {
    Texture2D chosen = source.pages[page];
    return chosen.Sample(source.filter, uv);
}

cbuffer Settings : register(b5) { int page; };

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Source source;
    source.pages = atlas;
    source.filter = smooth;
    return from_array(atlas, page, uv) + from_array(atlas, 2, uv) + from_struct(source, page + 1, uv);
}
