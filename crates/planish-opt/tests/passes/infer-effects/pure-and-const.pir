// A function is `Const` if it reads nothing, and `Pure` if it only reads.
passes: infer-effects

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) -> u32 {
    %a: u32 = FunctionCall @cube %x
    %b: u32 = FunctionCall @get %a
    ReturnValue %b
}

fn @cube(%a: u32) -> u32 DontInline {
    %b: u32 = IMul %a %a
    %e: u32 = IMul %b %a
    ReturnValue %e
}

fn @get(%a: u32) -> u32 {
    %b: u32 = Load @out
    %e: u32 = IAdd %a %b
    ReturnValue %e
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = FunctionCall @cube %0
    %2: u32 = FunctionCall @get %1
    ReturnValue %2
}

fn @cube(%0: u32) -> u32 DontInline|Const [summary] {
    %1: u32 = IMul %0 %0
    %2: u32 = IMul %1 %0
    ReturnValue %2
}

fn @get(%0: u32) -> u32 Pure [summary hazards(traps) reads(workgroup)] {
    %1: u32 = Load @out
    %2: u32 = IAdd %0 %1
    ReturnValue %2
}
