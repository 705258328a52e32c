// A read of a coherent image stays, though nothing uses it.
passes: dce

EntryPoint GLCompute @main "main"
@Image = TypeImage f32 2D 0 0 0 2 R32f
@image: ptr<UniformConstant, @Image> = Variable UniformConstant [DescriptorSet 0] [Binding 0] [Coherent]

fn @main(%at: vec2<i32>) {
    %handle: @Image = Load @image
    %unused: vec4<f32> = ImageRead %handle %at
    Return
}
---
unchanged
