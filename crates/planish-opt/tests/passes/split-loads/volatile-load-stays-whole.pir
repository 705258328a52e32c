// A volatile load is one access.
passes: split-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() -> @Data {
    %all: @Data = Load @data Volatile
    ReturnValue %all
}
---
unchanged
