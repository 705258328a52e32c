// A variable that a branch writes becomes its result.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%c: bool) -> u32 {
    %local: ptr<Function, u32> = Variable Function
    Store %local 1u32
    If %c {
        Store %local 2u32
        Exit
    } else {
        Exit
    }
    %r: u32 = Load %local
    ReturnValue %r
}
---
fn @main(%0: bool) -> u32 {
    %1: u32 = If %0 {
        Exit (2u32)
    } else {
        Exit (1u32)
    }
    ReturnValue %1
}
