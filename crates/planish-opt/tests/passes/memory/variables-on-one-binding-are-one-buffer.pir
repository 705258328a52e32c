// `Restrict` does not part two views of one binding.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@same: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0] [Restrict]

fn @main(%x: u32, %y: u32) -> u32 {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @same 0u32
    Store %p %x
    Store %q %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
