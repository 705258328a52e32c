// A callee reads what the entry point stored.
passes: promote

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
