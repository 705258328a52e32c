// Two descriptors may name one buffer.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%x: u32, %y: u32) -> u32 {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffers 0u32 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @buffers 1u32 1u32
    Store %p %x
    Store %q %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
