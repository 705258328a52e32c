// A barrier between them needs every invocation.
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
    ControlBarrier 2u32 2u32 264u32
    If %c {
        Store @other 3u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
