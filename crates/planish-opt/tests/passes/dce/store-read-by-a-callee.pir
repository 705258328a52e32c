// A variable that is passed to a function may be read there.
passes: dce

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
unchanged
