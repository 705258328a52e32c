// Textures in static globals, set in one function and used in another.
// Uses: first+smooth second+smooth first
struct Pair { Texture2D image; SamplerState filter; };

Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState smooth : register(s2);

static Pair current = { first, smooth };
static Texture2D spare;

float4 look_up(float2 uv) { return current.image.Sample(current.filter, uv); }
void advance() { spare = current.image; current.image = second; }

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 colour = look_up(uv);
    advance();
    return colour * look_up(uv) + spare.Load(int3(uv, 0));
}
