// A load from a read-only buffer passes stores to other buffers.
passes: licm

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@data: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 8] [NonWritable]

fn @main(%x: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %x
    %q: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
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
fn @main(%0: u32) {
    %1: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %0
    %2: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %3: u32 = Load %1
    Loop ^1 (%4: u32 = 0u32) {
        %5: bool = ULessThan %4 100u32
        If %5 {
            Exit
        } else {
            Exit ^1
        }
        %6: u32 = IAdd %3 %4
        Store %2 %6
        %7: u32 = IAdd %4 1u32
        Next (%7)
    }
    Return
}
