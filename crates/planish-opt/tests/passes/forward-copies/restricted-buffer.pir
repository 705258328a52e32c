// `Restrict` promises that the output is another buffer.
passes: forward-copies, dce

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0] [NonWritable]
@Out = TypeStruct u32 [Block] [member 0 Offset 0]
@out: ptr<StorageBuffer, @Out> = Variable StorageBuffer [DescriptorSet 0] [Binding 1] [Restrict]

fn @main(%i: u32) -> u32 {
    %copy: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %row: @Row = Load %p
    %local: array<u32, 4> = CopyLogical %row
    Store %copy %local
    %o: ptr<StorageBuffer, u32> = AccessChain @out 0u32
    Store %o %i
    %q: ptr<Function, u32> = AccessChain %copy %i
    %x: u32 = Load %q
    ReturnValue %x
}
---
fn @main(%0: u32) -> u32 {
    %1: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %2: ptr<StorageBuffer, u32> = AccessChain @out 0u32
    Store %2 %0
    %3: ptr<StorageBuffer, u32> = AccessChain %1 %0
    %4: u32 = Load %3
    ReturnValue %4
}
