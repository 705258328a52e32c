// An offset that is known only at run time stays an Offset, even where the operand before or after it is a constant.
passes: simplify

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@Sampled = TypeSampledImage @Image
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]

fn @main(%t: @Sampled, %uv: vec2<f32>, %by: vec2<i32>) {
    %a: vec4<f32> = ImageSampleImplicitLod %t %uv Bias|Offset|MinLod 1.0f32 %by 2.0f32
    Store @colour %a
    %b: vec4<f32> = ImageSampleExplicitLod %t %uv Grad|Offset vec2<f32>(1.0f32, 0.0f32) vec2<f32>(0.0f32, 1.0f32) %by
    Store @colour %b
    %c: vec4<f32> = ImageGather %t %uv 0u32 Offset %by
    Store @colour %c
    Return
}
---
unchanged
