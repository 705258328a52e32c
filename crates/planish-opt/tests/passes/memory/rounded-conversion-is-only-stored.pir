// A conversion with a rounding mode may be used only by a store.
passes: memory

Capability Float16
EntryPoint GLCompute @main "main"
@Half = TypeStruct f16 [Block] [member 0 Offset 0]
@halves: ptr<StorageBuffer, @Half> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main(%f: f32) -> f16 {
    %p: ptr<StorageBuffer, f16> = AccessChain @halves 0u32
    %a: f16 = FConvert %f [FPRoundingMode RTZ]
    Store %p %a
    %b: f16 = Load %p
    %r: f16 = FMul %b %b
    ReturnValue %r
}
---
unchanged
