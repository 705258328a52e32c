// Nothing follows a branch whose arms both return.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        Store @out 1u32
        Return
    } else {
        Return
    }
    Store @out 2u32
    Return
}
---
fn @main(%0: bool) {
    If %0 {
        Store @out 1u32
        Return
    } else {
        Return
    }
    Unreachable
}
