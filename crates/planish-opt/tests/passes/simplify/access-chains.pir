// A chain of a chain is one chain.
passes: simplify, dce

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@list: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 7]

fn @main(%n: u32) {
    %p: ptr<StorageBuffer, @Elements> = AccessChain @list 0u32
    %q: ptr<StorageBuffer, u32> = AccessChain %p %n
    Store %q 1u32
    Return
}
---
fn @main(%0: u32) {
    %1: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %0
    Store %1 1u32
    Return
}
