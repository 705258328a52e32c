// A variable goes if its loads are dead.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %n: u32) {
    %local: ptr<Function, array<u32, 4>> = Variable Function
    %p: ptr<Function, u32> = AccessChain %local %n
    Store %p %x
    %a: u32 = Load %p
    Return
}
---
fn @main(%0: u32, %1: u32) {
    Return
}
