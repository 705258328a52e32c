// A value in workgroup memory is carried past a plain write of a texel, and not past a volatile one.
passes: memory

EntryPoint GLCompute @main "main"
@Image = TypeImage f32 2D 0 0 0 2 R32f
@image: ptr<UniformConstant, @Image> = Variable UniformConstant [DescriptorSet 0] [Binding 0]
@shared: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%handle: @Image, %at: vec2<i32>, %texel: vec4<f32>) -> vec3<u32> {
    %first: u32 = Load @shared
    ImageWrite %handle %at %texel
    %second: u32 = Load @shared
    ImageWrite %handle %at %texel VolatileTexel
    %third: u32 = Load @shared
    %all: vec3<u32> = CompositeConstruct %first %second %third
    ReturnValue %all
}
---
fn @main(%0: @Image, %1: vec2<i32>, %2: vec4<f32>) -> vec3<u32> {
    %3: u32 = Load @shared
    ImageWrite %0 %1 %2
    ImageWrite %0 %1 %2 VolatileTexel
    %4: u32 = Load @shared
    %5: vec3<u32> = CompositeConstruct %3 %3 %4
    ReturnValue %5
}
