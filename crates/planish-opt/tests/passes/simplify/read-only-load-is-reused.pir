// A read-only buffer gives the same value after any store.
passes: simplify

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffer: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@table: ptr<StorageBuffer, @Words> = Variable StorageBuffer [DescriptorSet 0] [Binding 3] [NonWritable]

fn @main() -> u32 {
    %p: ptr<StorageBuffer, u32> = AccessChain @table 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %a: u32 = Load %p
    Store %q %a
    %b: u32 = Load %p
    ReturnValue %b
}
---
fn @main() -> u32 {
    %0: ptr<StorageBuffer, u32> = AccessChain @table 0u32
    %1: ptr<StorageBuffer, u32> = AccessChain @buffer 0u32
    %2: u32 = Load %0
    Store %1 %2
    ReturnValue %2
}
