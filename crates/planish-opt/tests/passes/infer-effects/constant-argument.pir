// A parameter goes if every call passes the same constant, and stays if they differ.
passes: infer-effects

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    FunctionCall @put 2u32 3u32
    FunctionCall @put 2u32 4u32
    Return
}

fn @put(%a: u32, %b: u32) {
    %e: u32 = IAdd %a %b
    Store @out %e
    Return
}
---
fn @main() {
    FunctionCall @put 3u32
    FunctionCall @put 4u32
    Return
}

fn @put(%0: u32) [summary hazards(traps) writes(workgroup)] {
    %1: u32 = IAdd 2u32 %0
    Store @out %1
    Return
}
