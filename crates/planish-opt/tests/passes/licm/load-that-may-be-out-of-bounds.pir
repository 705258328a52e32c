// The loop may make no trip, and then the index may be anything.
passes: licm

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@out: ptr<Workgroup, u32> = Variable Workgroup
@data: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 8] [NonWritable]

fn @main(%x: u32, %n: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %x
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %p
        Store @out %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
