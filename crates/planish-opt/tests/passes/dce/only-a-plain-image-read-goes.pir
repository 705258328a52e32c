// An unused read of a texel goes, unless an operand makes it volatile. A write stays.
passes: dce

EntryPoint GLCompute @main "main"
@Image = TypeImage f32 2D 0 0 0 2 R32f
@image: ptr<UniformConstant, @Image> = Variable UniformConstant [DescriptorSet 0] [Binding 0]

fn @main(%at: vec2<i32>, %texel: vec4<f32>) {
    %handle: @Image = Load @image
    %plain: vec4<f32> = ImageRead %handle %at
    %hinted: vec4<f32> = ImageRead %handle %at Nontemporal
    %volatile: vec4<f32> = ImageRead %handle %at VolatileTexel
    ImageWrite %handle %at %texel
    Return
}
---
fn @main(%0: vec2<i32>, %1: vec4<f32>) {
    %2: @Image = Load @image
    %3: vec4<f32> = ImageRead %2 %0 VolatileTexel
    ImageWrite %2 %0 %1
    Return
}
