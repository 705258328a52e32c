// A call goes if its callee has no effect and its result is unused.
passes: infer-effects, dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32) -> u32 {
    %a: u32 = FunctionCall @cube %x
    %b: u32 = FunctionCall @cube %y
    ReturnValue %b
}

fn @cube(%a: u32) -> u32 DontInline {
    %b: u32 = IMul %a %a
    %e: u32 = IMul %b %a
    ReturnValue %e
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    %2: u32 = FunctionCall @cube %1
    ReturnValue %2
}

fn @cube(%0: u32) -> u32 DontInline|Const {
    %1: u32 = IMul %0 %0
    %2: u32 = IMul %1 %0
    ReturnValue %2
}
