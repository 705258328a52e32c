// `a[n]` and `a[n + 1]` are different elements.
passes: memory

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@list: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 7]

fn @main(%x: u32, %y: u32, %n: u32) -> u32 {
    %m: u32 = IAdd %n 1u32
    %p: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %n
    %q: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %m
    Store %p %x
    Store %q %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32, %2: u32) -> u32 {
    %3: u32 = IAdd %2 1u32
    %4: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %2
    %5: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %3
    Store %4 %0
    Store %5 %1
    ReturnValue %0
}
