// A branch on a flag that each exit sets moves to those exits.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool) {
    %ok: bool = Block ^check {
        If %c { Exit ^check (false) } else { Exit }
        Store @out 1u32
        If %d { Exit ^check (false) } else { Exit }
        Exit (true)
    }
    If %ok { Exit } else { Return }
    Store @other 2u32
    Return
}
---
fn @main(%0: bool, %1: bool) {
    %2: bool = Block {
        If %0 {
            Return
        } else {
            Exit
        }
        Store @out 1u32
        If %1 {
            Return
        } else {
            Exit
        }
        Exit (true)
    }
    Store @other 2u32
    Return
}
