// A store between them can go neither above nor below.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        Store @out 1u32
        Exit
    } else {
        Store @out 2u32
        Exit
    }
    Store @out 5u32
    If %c {
        Store @out 3u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
