// A scalar is the same in both layouts, so it is taken from the original.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@Inner = TypeStruct u32 u32 [member 0 Offset 0] [member 1 Offset 4]
@Laid = TypeStruct u32 @Inner [member 0 Offset 0] [member 1 Offset 4]
@pair: ptr<Workgroup, struct<u32, u32>> = Variable Workgroup

fn @main(%v: @Laid) {
    %copy: struct<u32, struct<u32, u32>> = CopyLogical %v
    %x: u32 = CompositeExtract %copy 1 0
    Store @out %x
    Return
}
---
fn @main(%0: @Laid) {
    %1: struct<u32, struct<u32, u32>> = CopyLogical %0
    %2: u32 = CompositeExtract %0 1 0
    Store @out %2
    Return
}
