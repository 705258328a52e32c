// A copy of an array of images is read from the array, and the access keeps its NonUniform.
passes: promote-handles

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@maps: ptr<UniformConstant, array<@Image, 4>> = Variable UniformConstant [DescriptorSet 0] [Binding 0]

fn @main(%i: u32, %at: vec2<i32>) {
    %copy: ptr<Function, array<@Image, 4>> = Variable Function
    %all: array<@Image, 4> = Load @maps
    Store %copy %all
    %element: ptr<Function, @Image> = AccessChain %copy %i [NonUniform]
    %image: @Image = Load %element [NonUniform]
    %texel: vec4<f32> = ImageFetch %image %at
    Store @colour %texel
    Return
}
---
fn @main(%0: u32, %1: vec2<i32>) {
    %2: ptr<UniformConstant, @Image> = AccessChain @maps %0 [NonUniform]
    %3: @Image = Load %2 [NonUniform]
    %4: vec4<f32> = ImageFetch %3 %1
    Store @colour %4
    Return
}
