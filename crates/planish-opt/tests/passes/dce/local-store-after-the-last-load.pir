// A store to a variable goes if no load can follow it.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32) -> u32 {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x
    %a: u32 = Load %local
    Store %local %y
    ReturnValue %a
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    %2: ptr<Function, u32> = Variable Function
    Store %2 %0
    %3: u32 = Load %2
    ReturnValue %3
}
