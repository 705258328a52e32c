// A case that falls through cannot move without the next.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    %k: u32 = If %c {
        Store @out 1u32
        Exit (1u32)
    } else {
        Exit (2u32)
    }
    Switch %k {
        Case 1 {
            Store @other 3u32
            Fallthrough
        }
        Case 2 {
            Store @other 4u32
            Exit
        }
        Case default { Exit }
    }
    Return
}
---
unchanged
