// An argument that is passed on is copied again.
passes: forward-copies, dce

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0] [NonWritable]

fn @main(%i: u32) -> u32 {
    %first: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %row: @Row = Load %p
    %local: array<u32, 4> = CopyLogical %row
    Store %first %local
    %copy: ptr<Function, array<u32, 4>> = Variable Function
    %again: array<u32, 4> = Load %first
    Store %copy %again
    %q: ptr<Function, u32> = AccessChain %copy %i
    %x: u32 = Load %q
    ReturnValue %x
}
---
fn @main(%0: u32) -> u32 {
    %1: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %2: ptr<StorageBuffer, u32> = AccessChain %1 %0
    %3: u32 = Load %2
    ReturnValue %3
}
