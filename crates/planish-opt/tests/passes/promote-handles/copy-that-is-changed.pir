// Once an element has been overwritten, the copy is no longer the array.
passes: promote-handles

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@maps: ptr<UniformConstant, array<@Image, 4>> = Variable UniformConstant [DescriptorSet 0] [Binding 0]

fn @main(%i: u32, %at: vec2<i32>) {
    %copy: ptr<Function, array<@Image, 4>> = Variable Function
    %all: array<@Image, 4> = Load @maps
    Store %copy %all
    %last: @Image = CompositeExtract %all 3
    %first: ptr<Function, @Image> = AccessChain %copy 0u32
    Store %first %last
    %element: ptr<Function, @Image> = AccessChain %copy %i
    %image: @Image = Load %element
    %texel: vec4<f32> = ImageFetch %image %at
    Store @colour %texel
    Return
}
---
unchanged
