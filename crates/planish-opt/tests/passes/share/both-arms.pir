// A load that both arms start with runs before them, and so does its access chain.
passes: share

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@list: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 7]

fn @main(%c: bool, %n: u32) {
    If %c {
        %p: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %n
        %a: u32 = Load %p
        Store @out %a
        Exit
    } else {
        %q: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %n
        %b: u32 = Load %q
        Store @other %b
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    %2: ptr<StorageBuffer, u32> = AccessChain @list 0u32 %1
    %3: u32 = Load %2
    If %0 {
        Store @out %3
        Exit
    } else {
        Store @other %3
        Exit
    }
    Return
}
