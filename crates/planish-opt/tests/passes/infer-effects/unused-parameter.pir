// A parameter that is never used goes.
passes: infer-effects

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) {
    FunctionCall @put %x %y
    Return
}

fn @put(%unused: u32, %a: u32) {
    Store @out %a
    Return
}
---
fn @main(%0: u32, %1: u32) {
    FunctionCall @put %1
    Return
}

fn @put(%0: u32) [summary hazards(traps) writes(workgroup)] {
    Store @out %0
    Return
}
