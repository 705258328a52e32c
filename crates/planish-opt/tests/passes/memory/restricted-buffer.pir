// A buffer that is `Restrict` aliases no other.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@restricted: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 2] [Restrict]

fn @main(%x: u32, %y: u32) -> u32 {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @restricted 0u32
    Store %p %x
    Store %q %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    %2: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %3: ptr<StorageBuffer, u32> = AccessChain @restricted 0u32
    Store %2 %0
    Store %3 %1
    ReturnValue %0
}
