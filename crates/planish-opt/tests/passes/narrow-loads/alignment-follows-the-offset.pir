// A member at offset 4 of a struct that is aligned to 16 is aligned to 4.
passes: narrow-loads

EntryPoint GLCompute @main "main"
@Pair = TypeStruct u32 u32 [member 0 Offset 0] [member 1 Offset 4]

fn @main(%p: ptr<PhysicalStorageBuffer, @Pair>) -> u32 {
    %all: @Pair = Load %p Aligned 16
    %a: u32 = CompositeExtract %all 1
    ReturnValue %a
}
---
fn @main(%0: ptr<PhysicalStorageBuffer, @Pair>) -> u32 {
    %1: ptr<PhysicalStorageBuffer, u32> = AccessChain %0 1i32
    %2: u32 = Load %1 Aligned 4
    ReturnValue %2
}
