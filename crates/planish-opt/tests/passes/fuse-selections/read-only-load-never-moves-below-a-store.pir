// One buffer may be bound as both input and output.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@Elements = TypeRuntimeArray u32 [ArrayStride 4]
@List = TypeStruct @Elements [Block] [member 0 Offset 0]
@out: ptr<Workgroup, u32> = Variable Workgroup
@list: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 7]
@data: ptr<StorageBuffer, @List> = Variable StorageBuffer [DescriptorSet 0] [Binding 8] [NonWritable]

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %p: u32 = If %c {
        Store @out 1u32
        Exit (%x)
    } else {
        Exit (%y)
    }
    %q: ptr<StorageBuffer, u32> = AccessChain @data 0u32 %p
    %a: u32 = Load %q
    If %c {
        %t: ptr<StorageBuffer, u32> = AccessChain @list 0u32 0u32
        Store %t 0u32
        Exit
    } else {
        Exit
    }
    ReturnValue %a
}
---
unchanged
