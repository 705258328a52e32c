// Two equal calls to a pure function are one.
passes: infer-effects, simplify

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %a: u32 = FunctionCall @cube %x
    %b: u32 = FunctionCall @cube %x
    %r: u32 = IMul %a %b
    ReturnValue %r
}

fn @cube(%a: u32) -> u32 DontInline {
    %b: u32 = IMul %a %a
    %e: u32 = IMul %b %a
    ReturnValue %e
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = FunctionCall @cube %0
    %2: u32 = IMul %1 %1
    ReturnValue %2
}

fn @cube(%0: u32) -> u32 DontInline|Const {
    %1: u32 = IMul %0 %0
    %2: u32 = IMul %1 %0
    ReturnValue %2
}
