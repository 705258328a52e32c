// Arithmetic that nothing uses goes.
passes: dce

EntryPoint GLCompute @main "main" @out
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    %x: u32 = Load @out
    %unused: u32 = IMul %x %x
    %next: u32 = IAdd %x 1u32
    Store @out %next
    Return
}
---
fn @main() {
    %0: u32 = Load @out
    %1: u32 = IAdd %0 1u32
    Store @out %1
    Return
}
