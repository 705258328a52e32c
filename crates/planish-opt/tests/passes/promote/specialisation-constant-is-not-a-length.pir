// An array is not split on the default of its length.
passes: promote

EntryPoint GLCompute @main "main"
@size: u32 = SpecConstant 2u32 [SpecId 0]

fn @main(%x: u32) -> u32 {
    %array: ptr<Function, array<u32, @size>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %array 1u32
    Store %p %x
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
