// Loads of the parts would only add to the one that must stay.
passes: narrow-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() -> @Row {
    %p: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %row: @Row = Load %p
    %a: u32 = CompositeExtract %row 0
    %q: ptr<StorageBuffer, u32> = AccessChain @data 0u32
    Store %q %a
    ReturnValue %row
}
---
unchanged
