// A view is only as constant as every variable on its binding.
passes: memory, simplify

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@view: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0] [NonWritable]

fn @main(%x: u32) -> u32 {
    %p: ptr<StorageBuffer, u32> = AccessChain @view 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %a: u32 = Load %p
    Store %q %x
    %b: u32 = Load %p
    %r: u32 = ISub %a %b
    ReturnValue %r
}
---
unchanged
