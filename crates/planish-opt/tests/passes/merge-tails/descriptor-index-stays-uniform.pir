// The index may be uniform within each arm and not across both.
passes: merge-tails

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffers %n 0u32
    If %c {
        Store %p %x
        Exit
    } else {
        Store %p %y
        Exit
    }
    Return
}
---
unchanged
