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
---
fn @main() -> u32 {
    %0: ptr<StorageBuffer, u32> = AccessChain @data 0i32
    %1: u32 = Load %0
    %2: ptr<StorageBuffer, u32> = AccessChain @data 1i32 2i32
    %3: u32 = Load %2
    %4: ptr<StorageBuffer, u32> = AccessChain @data 0u32
    Store %4 7u32
    %5: u32 = IAdd %1 %3
    ReturnValue %5
}
