// The image could leave its variable only if a function that is marked DontInline were inlined.
passes: promote-handles

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@maps: ptr<UniformConstant, array<@Image, 4>> = Variable UniformConstant [DescriptorSet 0] [Binding 0]

fn @main(%at: vec2<i32>) {
    %argument: ptr<Function, @Image> = Variable Function
    %element: ptr<UniformConstant, @Image> = AccessChain @maps 1u32
    %image: @Image = Load %element
    Store %argument %image
    FunctionCall @fetch %argument %at
    Return
}

fn @fetch(%from: ptr<Function, @Image>, %where: vec2<i32>) DontInline {
    %loaded: @Image = Load %from
    %texel: vec4<f32> = ImageFetch %loaded %where
    Store @colour %texel
    Return
}
---
unchanged
