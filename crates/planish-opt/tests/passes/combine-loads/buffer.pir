// A buffer may be bound shorter than its type.
passes: combine-loads

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@uniform: ptr<Uniform, @Words> = Variable Uniform [DescriptorSet 0] [Binding 5]

fn @main() -> u32 {
    %p: ptr<Uniform, u32> = AccessChain @uniform 0u32
    %q: ptr<Uniform, u32> = AccessChain @uniform 1u32
    %a: u32 = Load %p
    %b: u32 = Load %q
    %r: u32 = IAdd %a %b
    ReturnValue %r
}
---
unchanged
