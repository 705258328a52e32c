// Neither the copy nor the inner chain can go without losing `NonUniform`.
passes: simplify

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%x: u32) {
    %k: u32 = CopyObject %x [NonUniform]
    %p: ptr<StorageBuffer, @Words> = AccessChain @buffers %k [NonUniform]
    %q: ptr<StorageBuffer, u32> = AccessChain %p 0u32 [NonUniform]
    Store %q 1u32
    Return
}
---
unchanged
