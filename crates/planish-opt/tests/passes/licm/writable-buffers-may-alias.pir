// Two writable buffers may be the same memory.
passes: licm

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@second: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 1]

fn @main() {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @second 1u32
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %p
        %b: u32 = IAdd %a %i
        Store %q %b
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
