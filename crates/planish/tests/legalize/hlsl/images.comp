// Storage images in structs and parameters, with atomics, which need the address of the descriptor.
// Uses: colours colours counts texels texels
RWTexture2D<uint> counts : register(u0);
RWTexture2D<float4> colours : register(u1);
RWBuffer<uint> texels : register(u2);
struct Targets { RWTexture2D<uint> counts; RWTexture2D<float4> colours; };
void bump(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 1); }
void paint(Targets targets, uint2 at) { targets.colours[at] += 1; bump(targets.counts, at); }
void mark(RWBuffer<uint> b, uint at) { uint old; InterlockedMax(b[at], 3, old); b[at + 1] = old; }
[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Targets targets = { counts, colours };
    paint(targets, id.xy);
    mark(texels, id.x);
}
