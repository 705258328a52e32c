// The inner struct has another type in the original.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@Inner = TypeStruct u32 u32 [member 0 Offset 0] [member 1 Offset 4]
@Laid = TypeStruct u32 @Inner [member 0 Offset 0] [member 1 Offset 4]
@pair: ptr<Workgroup, struct<u32, u32>> = Variable Workgroup

fn @main(%v: @Laid) {
    %copy: struct<u32, struct<u32, u32>> = CopyLogical %v
    %x: struct<u32, u32> = CompositeExtract %copy 1
    Store @pair %x
    Return
}
---
unchanged
