// A result that no caller uses goes.
passes: infer-effects

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %a: u32 = FunctionCall @put %x
    Return
}

fn @put(%a: u32) -> u32 {
    Store @out %a
    ReturnValue %a
}
---
fn @main(%0: u32) {
    FunctionCall @put %0
    Return
}

fn @put(%0: u32) [summary hazards(traps) writes(workgroup)] {
    Store @out %0
    Return
}
