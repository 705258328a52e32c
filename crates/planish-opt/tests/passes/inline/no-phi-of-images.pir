// Two returns of an image would need a phi.
passes: inline

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@Sampled = TypeSampledImage @Image
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@texture: ptr<UniformConstant, @Sampled> = Variable UniformConstant [DescriptorSet 0] [Binding 10]

fn @main(%c: bool, %uv: vec2<f32>) {
    %t: @Sampled = FunctionCall @pick %c
    %texel: vec4<f32> = ImageSampleImplicitLod %t %uv
    Store @colour %texel
    Return
}

fn @pick(%a: bool) -> @Sampled {
    If %a {
        %t: @Sampled = Load @texture
        ReturnValue %t
    } else {
        Exit
    }
    %u: @Sampled = Load @texture
    ReturnValue %u
}
---
unchanged
