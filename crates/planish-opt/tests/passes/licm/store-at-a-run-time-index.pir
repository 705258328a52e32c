// The counter may come to equal the index of the load.
passes: licm

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@list: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 7]

fn @main(%x: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %x
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %p
        %q: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %i
        %b: u32 = IAdd %a %i
        Store %q %b
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
