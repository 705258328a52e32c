// A conversion with a rounding mode may be used only by a store, so not by a phi.
passes: merge-tails

Capability Float16
EntryPoint GLCompute @main "main"
@Half = TypeStruct f16 [Block] [member 0 Offset 0]
@halves: ptr<StorageBuffer, @Half> = Variable StorageBuffer [DescriptorSet 0] [Binding 0]

fn @main(%c: bool, %f: f32) {
    %p: ptr<StorageBuffer, f16> = AccessChain @halves 0u32
    If %c {
        %a: f16 = FConvert %f [FPRoundingMode RTZ]
        Store %p %a
        Exit
    } else {
        %b: f16 = FConvert %f [FPRoundingMode RTE]
        Store %p %b
        Exit
    }
    Return
}
---
unchanged
