// An array that is filled from a struct is not a copy of it.
passes: forward-copies

EntryPoint GLCompute @main "main"
@Pair = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@data: ptr<Uniform, @Pair> = Variable Uniform [DescriptorSet 0] [Binding 0]

fn @main(%i: u32) -> u32 {
    %copy: ptr<Function, array<u32, 2>> = Variable Function
    %pair: @Pair = Load @data
    %a: u32 = CompositeExtract %pair 0
    %b: u32 = CompositeExtract %pair 1
    %local: array<u32, 2> = CompositeConstruct %a %b
    Store %copy %local
    %q: ptr<Function, u32> = AccessChain %copy %i
    %x: u32 = Load %q
    ReturnValue %x
}
---
unchanged
