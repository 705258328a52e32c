// An offset becomes a ConstOffset only if it is a constant, whatever operands stand before it.
passes: simplify

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@Sampled = TypeSampledImage @Image
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@texture: ptr<UniformConstant, @Sampled> = Variable UniformConstant [DescriptorSet 0] [Binding 0]

fn @main(%uv: vec2<f32>, %by: vec2<i32>) {
    %t: @Sampled = Load @texture
    %known: vec2<i32> = CompositeConstruct 1i32 -2i32
    %a: vec4<f32> = ImageSampleExplicitLod %t %uv Grad|Offset %uv %uv %known
    Store @colour %a
    %b: vec4<f32> = ImageSampleExplicitLod %t %uv Lod|Offset 0.0f32 %by
    Store @colour %b
    %c: vec4<f32> = ImageGather %t %uv 0u32 Offset %by
    Store @colour %c
    Return
}
---
fn @main(%0: vec2<f32>, %1: vec2<i32>) {
    %2: @Sampled = Load @texture
    %3: vec4<f32> = ImageSampleExplicitLod %2 %0 Grad|ConstOffset %0 %0 vec2<i32>(1i32, -2i32)
    Store @colour %3
    %4: vec4<f32> = ImageSampleExplicitLod %2 %0 Lod|Offset 0.0f32 %1
    Store @colour %4
    %5: vec4<f32> = ImageGather %2 %0 0u32 Offset %1
    Store @colour %5
    Return
}
