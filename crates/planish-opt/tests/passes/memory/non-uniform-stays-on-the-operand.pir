// A load that is `NonUniform` is not replaced by a value that is not.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@state: ptr<Private, u32> = Variable Private
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%x: u32) {
    Store @state %x
    %k: u32 = Load @state [NonUniform]
    %p: ptr<StorageBuffer, u32> = AccessChain @buffers %k 0u32 [NonUniform]
    Store %p 1u32
    Return
}
---
unchanged
