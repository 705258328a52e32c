// The constants are converted, and the select chooses between those.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    %s: i32 = Select %c -1i32 0i32
    %u: u32 = Bitcast %s
    Store @out %u
    Return
}
---
fn @main(%0: bool) {
    %1: i32 = Select %0 -1i32 0i32
    %2: u32 = Select %0 0xffffffff_u32 0u32
    Store @out %2
    Return
}
