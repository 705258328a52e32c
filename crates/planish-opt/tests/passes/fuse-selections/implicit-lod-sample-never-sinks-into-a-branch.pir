// A sample between two selections needs all the invocations that reach it.
passes: fuse-selections

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@Sampled = TypeSampledImage @Image
@out: ptr<Workgroup, u32> = Variable Workgroup
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@texture: ptr<UniformConstant, @Sampled> = Variable UniformConstant [DescriptorSet 0] [Binding 10]

fn @main(%c: bool, %uv: vec2<f32>) {
    %t: @Sampled = Load @texture
    If %c {
        Store @out 1u32
        Exit
    } else {
        Store @out 2u32
        Exit
    }
    %texel: vec4<f32> = ImageSampleImplicitLod %t %uv
    If %c {
        Store @colour %texel
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
