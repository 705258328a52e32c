// A case that is fallen into is reached with other values than its own.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    Switch %x {
        Case 1 {
            Store @out 1u32
            Fallthrough
        }
        Case 2 {
            Store @out 2u32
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
