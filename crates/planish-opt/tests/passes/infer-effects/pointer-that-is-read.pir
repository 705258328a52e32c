// A variable that a function only reads is passed by value.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x
    FunctionCall @show %local
    Return
}

fn @show(%p: ptr<Function, u32>) {
    %a: u32 = Load %p
    Store @out %a
    Return
}
---
fn @main(%0: u32) {
    FunctionCall @show %0
    Return
}

fn @show(%0: u32) {
    Store @out %0
    Return
}
