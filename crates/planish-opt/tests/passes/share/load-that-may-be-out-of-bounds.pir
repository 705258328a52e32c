// Neither branch may be taken, and then the index may be anything.
passes: share

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@data: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 8] [NonWritable]

fn @main(%c: bool, %d: bool, %n: u32) {
    %p: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %n
    If %c {
        %a: u32 = Load %p
        Store @out %a
        Exit
    } else {
        Exit
    }
    If %d {
        %b: u32 = Load %p
        Store @other %b
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
