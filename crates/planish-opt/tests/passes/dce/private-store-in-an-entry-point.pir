// Nothing reads a private variable after its entry point has returned.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32) {
    %a: u32 = Load @state
    Store @out %a
    Store @state %x
    Return
}
---
fn @main(%0: u32) {
    %1: u32 = Load @state
    Store @out %1
    Return
}
