// A storage image and a buffer may be one allocation.
passes: memory

EntryPoint GLCompute @main "main"
@Image = TypeImage f32 2D 0 0 0 2 R32f
@image: ptr<UniformConstant, @Image> = Variable UniformConstant [DescriptorSet 0] [Binding 0]
@Data = TypeStruct u32 [Block] [member 0 Offset 0]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 1]

fn @main(%handle: @Image, %at: vec2<i32>, %texel: vec4<f32>) -> u32 {
    %word: ptr<StorageBuffer, u32> = AccessChain @data 0u32
    %before: u32 = Load %word
    ImageWrite %handle %at %texel
    %after: u32 = Load %word
    %sum: u32 = IAdd %before %after
    ReturnValue %sum
}
---
unchanged
