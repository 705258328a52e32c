// Only the parts that are used are loaded, and before the store that follows the old load.
passes: narrow-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() -> u32 {
    %all: @Data = Load @data
    %p: ptr<StorageBuffer, u32> = AccessChain @data 0u32
    Store %p 7u32
    %a: u32 = CompositeExtract %all 0
    %row: @Row = CompositeExtract %all 1
    %b: u32 = CompositeExtract %row 2
    %sum: u32 = IAdd %a %b
    ReturnValue %sum
}
