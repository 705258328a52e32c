// A volatile or coherent load stays even if nothing uses it.
passes: dce

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@flag: ptr<Workgroup, u32> = Variable Workgroup [Volatile]
@coherent: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 4] [Coherent]

fn @main() {
    %a: u32 = Load @flag
    %b: u32 = Load @out Volatile
    %p: ptr<StorageBuffer, u32> = AccessChain @coherent 0u32
    %e: u32 = Load %p
    %h: u32 = Load @out MakePointerVisible|NonPrivatePointer 2u32
    Return
}
---
unchanged
