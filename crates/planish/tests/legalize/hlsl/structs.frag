// Textures and samplers in nested structs, parameters and return values.
// Uses: grain+sharp albedo+smooth
struct Layer { Texture2D image; SamplerState filter; float scale; };
struct Material { Layer base; Layer detail; };

Texture2D albedo : register(t0);
Texture2D grain : register(t1);
Texture2D unused : register(t2);
SamplerState smooth : register(s3);
SamplerState sharp : register(s4);

Layer layer(Texture2D image, SamplerState filter, float scale) {
    Layer made;
    made.image = image;
    made.filter = filter;
    made.scale = scale;
    return made;
}

float4 look_up(Layer source, float2 uv) { return source.image.Sample(source.filter, uv * source.scale); }

void swap(inout Material material) {
    Layer kept = material.base;
    material.base = material.detail;
    material.detail = kept;
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Material material = { layer(albedo, smooth, 1), layer(grain, sharp, 8) };
    swap(material);
    return look_up(material.base, uv) - look_up(material.detail, uv);
}
