// The index may be uniform within each arm and not across both.
passes: share

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%c: bool, %n: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffers %n 0u32
    If %c {
        %a: u32 = Load %p
        Store @out %a
        Exit
    } else {
        %b: u32 = Load %p
        Store @other %b
        Exit
    }
    Return
}
---
unchanged
