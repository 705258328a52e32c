// An array that is stored to at a run-time index stays in memory.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %n: u32) -> u32 {
    %array: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %array %n
    Store %p %x
    %q: ptr<Function, u32> = AccessChain %array 1u32
    %r: u32 = Load %q
    ReturnValue %r
}
---
unchanged
