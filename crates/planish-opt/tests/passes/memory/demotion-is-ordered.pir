// A store after demotion has no effect, so it overwrites nothing.
passes: memory

EntryPoint Fragment @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main(%x: u32, %y: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    Store %p %x
    DemoteToHelperInvocation
    Store %p %y
    Return
}
---
unchanged
