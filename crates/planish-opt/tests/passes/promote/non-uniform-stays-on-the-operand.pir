// A load that is `NonUniform` leaves a copy that is.
passes: promote

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%x: u32) {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x
    %k: u32 = Load %local [NonUniform]
    %p: ptr<StorageBuffer, u32> = AccessChain @buffers %k 0u32 [NonUniform]
    Store %p 1u32
    Return
}
---
fn @main(%0: u32) {
    %1: u32 = CopyObject %0 [NonUniform]
    %2: ptr<StorageBuffer, u32> = AccessChain @buffers %1 0u32 [NonUniform]
    Store %2 1u32
    Return
}
