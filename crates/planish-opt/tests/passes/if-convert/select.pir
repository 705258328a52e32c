// A small branch becomes a select.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = IAdd %x 1u32
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 = IAdd %1 1u32
    %4: u32 = Select %0 %3 %2
    ReturnValue %4
}
