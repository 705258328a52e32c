// Coherent accesses are neither merged nor forwarded.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@coherent: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 4] [Coherent]

fn @main(%x: u32, %y: u32) -> u32 {
    %p: ptr<StorageBuffer, u32> = AccessChain @coherent 0u32
    Store %p %x
    Store %p %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
