// Two values share a case of the first but not of the second.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    Switch %x {
        Case 1 2 {
            Store @out 1u32
            Exit
        }
        Case default { Exit }
    }
    Switch %x {
        Case 1 {
            Store @other 3u32
            Exit
        }
        Case 2 {
            Store @other 4u32
            Exit
        }
        Case default {
            Store @other 5u32
            Exit
        }
    }
    Return
}
---
unchanged
