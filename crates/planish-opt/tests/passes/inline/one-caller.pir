// A function with one caller is inlined, whatever it calls in turn.
passes: inline

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %r: u32 = FunctionCall @outer %x
    ReturnValue %r
}

fn @outer(%a: u32) -> u32 {
    %b: u32 = FunctionCall @inner %a
    %e: u32 = IAdd %b 1u32
    ReturnValue %e
}

fn @inner(%a: u32) -> u32 {
    %b: u32 = IMul %a %a
    ReturnValue %b
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = IMul %0 %0
    %2: u32 = IAdd %1 1u32
    ReturnValue %2
}

fn @outer(%0: u32) -> u32 {
    %1: u32 = FunctionCall @inner %0
    %2: u32 = IAdd %1 1u32
    ReturnValue %2
}

fn @inner(%0: u32) -> u32 {
    %1: u32 = IMul %0 %0
    ReturnValue %1
}
