// The store names a whole block in any case.
passes: split-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]
@other: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 1]

fn @main() {
    %all: @Data = Load @data
    Store @other %all
    Return
}
---
unchanged
