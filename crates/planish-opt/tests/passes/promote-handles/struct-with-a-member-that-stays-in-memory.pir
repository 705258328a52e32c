// Modf writes through a pointer, so one member stays in memory. The image beside it does not.
passes: promote-handles

EntryPoint Fragment @main "main"
@Image = TypeImage f32 2D 0 0 0 1 Unknown
@State = TypeStruct f32 @Image
@colour: ptr<Output, vec4<f32>> = Variable Output [Location 0]
@map: ptr<UniformConstant, @Image> = Variable UniformConstant [DescriptorSet 0] [Binding 0]

fn @main(%x: f32, %at: vec2<i32>) {
    %state: ptr<Function, @State> = Variable Function
    %original: @Image = Load @map
    %initial: @State = CompositeConstruct 0.0f32 %original
    Store %state %initial
    %whole: ptr<Function, f32> = AccessChain %state 0u32
    %fraction: f32 = Modf %x %whole
    %final: @State = Load %state
    %scale: f32 = CompositeExtract %final 0
    %image: @Image = CompositeExtract %final 1
    %texel: vec4<f32> = ImageFetch %image %at
    %scaled: vec4<f32> = VectorTimesScalar %texel %scale
    Store @colour %scaled
    Return
}
---
fn @main(%0: f32, %1: vec2<i32>) {
    %2: ptr<Function, f32> = Variable Function
    %3: @Image = Load @map
    Store %2 0.0f32
    %4: f32 = Modf %0 %2
    %5: f32 = Load %2
    %6: vec4<f32> = ImageFetch %3 %1
    %7: vec4<f32> = VectorTimesScalar %6 %5
    Store @colour %7
    Return
}
