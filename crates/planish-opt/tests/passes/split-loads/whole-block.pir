// A block that is needed whole is loaded member by member, since HLSL cannot name it.
passes: split-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() -> @Data {
    %all: @Data = Load @data
    ReturnValue %all
}
---
fn @main() -> @Data {
    %0: ptr<StorageBuffer, u32> = AccessChain @data 0i32
    %1: u32 = Load %0
    %2: ptr<StorageBuffer, u32> = AccessChain @data 1i32 0i32
    %3: u32 = Load %2
    %4: ptr<StorageBuffer, u32> = AccessChain @data 1i32 1i32
    %5: u32 = Load %4
    %6: ptr<StorageBuffer, u32> = AccessChain @data 1i32 2i32
    %7: u32 = Load %6
    %8: ptr<StorageBuffer, u32> = AccessChain @data 1i32 3i32
    %9: u32 = Load %8
    %10: @Row = CompositeConstruct %3 %5 %7 %9
    %11: @Data = CompositeConstruct %1 %10
    ReturnValue %11
}
