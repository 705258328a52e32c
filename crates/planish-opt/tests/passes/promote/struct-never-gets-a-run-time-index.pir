// The member with a run-time index stays an array in memory, and the other becomes a value.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32, %n: u32) -> u32 {
    %node: ptr<Function, struct<u32, array<u32, 4>>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %node 0u32
    Store %p %x
    %q: ptr<Function, u32> = AccessChain %node 1u32 %n
    Store %q %y
    %a: u32 = Load %p
    %b: u32 = Load %q
    %r: u32 = IAdd %a %b
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32, %2: u32) -> u32 {
    %3: ptr<Function, array<u32, 4>> = Variable Function
    %4: ptr<Function, u32> = AccessChain %3 %2
    Store %4 %1
    %5: ptr<Function, u32> = AccessChain %3 %2
    %6: u32 = Load %5
    %7: u32 = IAdd %0 %6
    ReturnValue %7
}
