// The elements are loaded straight into the other layout.
passes: split-loads

EntryPoint GLCompute @main "main"
@Row = TypeArray u32 4u32 [ArrayStride 16]
@Data = TypeStruct u32 @Row [Block] [member 0 Offset 0] [member 1 Offset 16]
@data: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main() -> array<u32, 4> {
    %p: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %row: @Row = Load %p
    Store %p null<@Row>
    %local: array<u32, 4> = CopyLogical %row
    ReturnValue %local
}
---
fn @main() -> array<u32, 4> {
    %0: ptr<StorageBuffer, @Row> = AccessChain @data 1u32
    %1: ptr<StorageBuffer, u32> = AccessChain %0 0i32
    %2: u32 = Load %1
    %3: ptr<StorageBuffer, u32> = AccessChain %0 1i32
    %4: u32 = Load %3
    %5: ptr<StorageBuffer, u32> = AccessChain %0 2i32
    %6: u32 = Load %5
    %7: ptr<StorageBuffer, u32> = AccessChain %0 3i32
    %8: u32 = Load %7
    %9: array<u32, 4> = CompositeConstruct %2 %4 %6 %8
    Store %0 null<@Row>
    ReturnValue %9
}
