// After an arm that returns, the other one holds.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %large: bool = UGreaterThan %x 3u32
    If %large { Return } else { Exit }
    %a: u32 = BitwiseAnd %x 3u32
    Store @out %a
    Return
}
---
fn @main(%0: u32) {
    %1: bool = UGreaterThan %0 3u32
    If %1 {
        Return
    } else {
        Exit
    }
    Store @out %0
    Return
}
