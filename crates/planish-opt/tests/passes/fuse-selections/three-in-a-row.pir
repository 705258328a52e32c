// A run of selections is fused in one go.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        Store @out 1u32
        Exit
    } else {
        Store @out 2u32
        Exit
    }
    If %c {
        Store @other 3u32
        Exit
    } else {
        Exit
    }
    If %c {
        Exit
    } else {
        Store @other 4u32
        Exit
    }
    Return
}
---
fn @main(%0: bool) {
    If %0 {
        Store @out 1u32
        Store @other 3u32
        Exit
    } else {
        Store @out 2u32
        Store @other 4u32
        Exit
    }
    Return
}
