// The new access chain is the operand of the load, so it is non-uniform too.
passes: narrow-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@many: ptr<StorageBuffer, array<@Data, 8>> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main(%i: u32) -> u32 {
    %p: ptr<StorageBuffer, @Data> = AccessChain @many %i [NonUniform]
    %all: @Data = Load %p
    %a: u32 = CompositeExtract %all 0
    ReturnValue %a
}
---
fn @main(%0: u32) -> u32 {
    %1: ptr<StorageBuffer, @Data> = AccessChain @many %0 [NonUniform]
    %2: ptr<StorageBuffer, u32> = AccessChain %1 0i32 [NonUniform]
    %3: u32 = Load %2 [NonUniform]
    ReturnValue %3
}
