// A store goes if another overwrites it before anything can read it.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main(%x: u32, %y: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    Store %p %x
    Store @out 1u32
    Store %p %y
    Return
}
---
fn @main(%0: u32, %1: u32) {
    %2: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    Store @out 1u32
    Store %2 %1
    Return
}
