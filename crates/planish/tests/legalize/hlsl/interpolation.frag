// Interpolation of an input that has been copied into a struct.
// Uses: input_colour input_uv input_uv[0]
struct Input { float4 colour : COLOR; float2 uv : TEXCOORD; };

float4 main(Input input) : SV_Target {
    return EvaluateAttributeSnapped(input.colour, int2(1, 2)) + EvaluateAttributeAtCentroid(input.uv).xyxy + EvaluateAttributeAtSample(input.uv.x, 1);
}
