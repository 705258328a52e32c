// A change of layout does not hide which part is used.
passes: narrow-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() -> u32 {
    %all: @Data = Load @data
    %local: struct<u32, array<u32, 4>> = CopyLogical %all
    %a: u32 = CompositeExtract %local 1 3
    ReturnValue %a
}
---
fn @main() -> u32 {
    %0: ptr<StorageBuffer, u32> = AccessChain @data 1i32 3i32
    %1: u32 = Load %0
    ReturnValue %1
}
