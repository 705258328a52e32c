// A loop without a back edge is only its body.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    Loop (%a: u32 = %x) {
        Store @out %a
        Exit
    }
    Return
}
---
fn @main(%0: u32) {
    Store @out %0
    Return
}
