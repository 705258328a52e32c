// Before SPIR-V 1.4 a front end changes the layout by taking the value apart.
passes: forward-copies, dce

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0] [NonWritable]

fn @main(%i: u32) -> u32 {
    %copy: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %row: @Row = Load %p
    %e0: u32 = CompositeExtract %row 0
    %e1: u32 = CompositeExtract %row 1
    %e2: u32 = CompositeExtract %row 2
    %e3: u32 = CompositeExtract %row 3
    %local: array<u32, 4> = CompositeConstruct %e0 %e1 %e2 %e3
    Store %copy %local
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
