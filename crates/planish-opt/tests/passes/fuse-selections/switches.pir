// Two switches on one selector become one.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    Switch %x {
        Case 1 {
            Store @out 1u32
            Exit
        }
        Case 2 {
            Store @out 2u32
            Exit
        }
        Case default { Exit }
    }
    Switch %x {
        Case 2 {
            Store @other 4u32
            Exit
        }
        Case 1 {
            Store @other 3u32
            Exit
        }
        Case default { Exit }
    }
    Return
}
---
fn @main(%0: u32) {
    Switch %0 {
        Case 1 {
            Store @out 1u32
            Store @other 3u32
            Exit
        }
        Case 2 {
            Store @out 2u32
            Store @other 4u32
            Exit
        }
        Case default {
            Exit
        }
    }
    Return
}
