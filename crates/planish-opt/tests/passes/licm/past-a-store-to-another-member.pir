// Two members of one buffer do not alias.
passes: licm

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() {
    %p: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @buffer 1u32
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
fn @main() {
    %0: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %1: ptr<StorageBuffer, u32> = AccessChain @buffer 1u32
    %2: u32 = Load %0
    Loop ^1 (%3: u32 = 0u32) {
        %4: bool = ULessThan %3 100u32
        If %4 {
            Exit
        } else {
            Exit ^1
        }
        %5: u32 = IAdd %2 %3
        Store %1 %5
        %6: u32 = IAdd %3 1u32
        Next (%6)
    }
    Return
}
