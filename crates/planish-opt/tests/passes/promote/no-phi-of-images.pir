// A variable that holds an image would become a phi.
passes: promote

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@Sampled = TypeSampledImage @Image
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@texture: ptr<UniformConstant, @Sampled> = Variable UniformConstant [DescriptorSet 0] [Binding 10]

fn @main(%c: bool, %uv: vec2<f32>) {
    %local: ptr<Function, @Sampled> = Variable Function
    If %c {
        %t: @Sampled = Load @texture
        Store %local %t
        Exit
    } else {
        Exit
    }
    %u: @Sampled = Load %local
    %texel: vec4<f32> = ImageSampleImplicitLod %u %uv
    Store @colour %texel
    Return
}
---
unchanged
