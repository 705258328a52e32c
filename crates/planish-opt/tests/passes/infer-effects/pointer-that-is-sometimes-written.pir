// A variable keeps its value where the function does not write it.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32) -> u32 {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x
    FunctionCall @clear %local %c
    %r: u32 = Load %local
    ReturnValue %r
}

fn @clear(%p: ptr<Function, u32>, %a: bool) {
    If %a {
        Store %p 0u32
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) -> u32 {
    %2: u32 = FunctionCall @clear %1 %0
    ReturnValue %2
}

fn @clear(%0: u32, %1: bool) -> u32 Const {
    %2: u32 = If %1 {
        Exit (0u32)
    } else {
        Exit (%0)
    }
    ReturnValue %2
}
