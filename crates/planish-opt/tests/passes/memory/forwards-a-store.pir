// A load gives what was just stored.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) -> u32 {
    Store @out %x
    Store @other %y
    %r: u32 = Load @out
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    Store @out %0
    Store @other %1
    ReturnValue %0
}
