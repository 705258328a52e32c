// A load that dominates an equal one stands for it.
passes: memory

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@list: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 7]

fn @main(%c: bool, %n: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %n
    %a: u32 = Load %p
    Store @out %a
    If %c {
        %b: u32 = Load %p
        Store @other %b
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    %2: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %1
    %3: u32 = Load %2
    Store @out %3
    If %0 {
        Store @other %3
        Exit
    } else {
        Exit
    }
    Return
}
