// A run-time index into two elements is a select.
passes: promote, simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32, %n: u32) -> u32 {
    %array: ptr<Function, array<u32, 2>> = Variable Function
    %both: array<u32, 2> = CompositeConstruct %x %y
    Store %array %both
    %p: ptr<Function, u32> = AccessChain %array %n
    %r: u32 = Load %p
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32, %2: u32) -> u32 {
    %3: bool = IEqual %2 0u32
    %4: u32 = Select %3 %0 %1
    ReturnValue %4
}
