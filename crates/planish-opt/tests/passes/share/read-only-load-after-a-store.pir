// A read-only load may rise above a store.
passes: share

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@data: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 8] [NonWritable]

fn @main(%c: bool, %n: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %n
    If %c {
        Store @out 1u32
        %a: u32 = Load %p
        Store @other %a
        Exit
    } else {
        %b: u32 = Load %p
        Store @out %b
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    %2: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %1
    %3: u32 = Load %2
    If %0 {
        Store @out 1u32
        Store @other %3
        Exit
    } else {
        Store @out %3
        Exit
    }
    Return
}
