// `NonUniform` on a parameter or a call stays on the value that stands for it.
passes: inline, simplify

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@buffers: ptr<StorageBuffer, array<@Words, 4>> = Variable StorageBuffer [DescriptorSet 0] [Binding 9]

fn @main(%x: u32) {
    %k: u32 = FunctionCall @index %x [NonUniform]
    %p: ptr<StorageBuffer, u32> = AccessChain @buffers %k 0u32 [NonUniform]
    Store %p 1u32
    Return
}

fn @index(%a: u32 [NonUniform]) -> u32 {
    %b: u32 = IAdd %a 1u32
    ReturnValue %b
}
---
fn @main(%0: u32) {
    %1: u32 = CopyObject %0 [NonUniform]
    %2: u32 = IAdd %1 1u32
    %3: u32 = CopyObject %2 [NonUniform]
    %4: ptr<StorageBuffer, u32> = AccessChain @buffers %3 0u32 [NonUniform]
    Store %4 1u32
    Return
}

fn @index(%0: u32 [NonUniform]) -> u32 {
    %1: u32 = IAdd %0 1u32
    ReturnValue %1
}
