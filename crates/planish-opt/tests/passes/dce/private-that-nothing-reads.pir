// A store to a private variable that no function reads goes, in any function.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) {
    FunctionCall @set %x
    Return
}

fn @set(%a: u32) {
    Store @state %a
    Store @out %a
    Return
}
---
fn @main(%0: u32) {
    FunctionCall @set %0
    Return
}

fn @set(%0: u32) {
    Store @out %0
    Return
}
