// One condition says nothing of another.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool) {
    If %c {
        Store @out 1u32
        Exit
    } else {
        Store @out 2u32
        Exit
    }
    If %d {
        Store @other 3u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
