// `Uniform` with `BufferBlock` is a storage buffer.
passes: memory, simplify

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@Old = TypeStruct u32 [BufferBlock] [member 0 Offset 0]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@old: ptr<Uniform, @Old> = Variable Uniform [DescriptorSet 0] [Binding 6]

fn @main(%x: u32) -> u32 {
    %p: ptr<Uniform, u32> = AccessChain @old 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %a: u32 = Load %p
    Store %q %x
    %b: u32 = Load %p
    %r: u32 = ISub %a %b
    ReturnValue %r
}
---
unchanged
