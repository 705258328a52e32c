// An entry point does not own a private variable that its callee reads.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) {
    Store @state %x
    FunctionCall @show
    Return
}

fn @show() {
    %a: u32 = Load @state
    Store @out %a
    Return
}
---
unchanged
