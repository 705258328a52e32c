// Its default is not its value.
passes: promote

EntryPoint GLCompute @main "main"
@size: u32 = SpecConstant 2u32 [SpecId 0]

fn @main(%x: u32) -> u32 {
    %array: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %array @size
    Store %p %x
    %q: ptr<Function, u32> = AccessChain %array 2u32
    %r: u32 = Load %q
    ReturnValue %r
}
---
unchanged
