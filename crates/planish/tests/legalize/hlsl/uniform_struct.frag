// Textures in uniform structs.
// Uses: pair_image+pair_filter pairs_1__image+pairs_1__filter
struct Pair { Texture2D image; SamplerState filter; };
Pair pair;
Pair pairs[2];
float4 look_up(Pair p, float2 uv) { return p.image.Sample(p.filter, uv); }
float4 main(float2 uv : TEXCOORD) : SV_Target { return look_up(pair, uv) + look_up(pairs[1], uv); }
