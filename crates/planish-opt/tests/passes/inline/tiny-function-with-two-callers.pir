// A function that is no larger than a call is inlined even for size.
passes: inline
goal: size

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %a: u32 = FunctionCall @square %x
    %b: u32 = FunctionCall @square %a
    ReturnValue %b
}

fn @square(%a: u32) -> u32 {
    %b: u32 = IMul %a %a
    ReturnValue %b
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = IMul %0 %0
    %2: u32 = IMul %1 %1
    ReturnValue %2
}

fn @square(%0: u32) -> u32 {
    %1: u32 = IMul %0 %0
    ReturnValue %1
}
