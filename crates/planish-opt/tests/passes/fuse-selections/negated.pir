// A negated condition exchanges the arms.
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
    %not: bool = LogicalNot %c
    If %not {
        Store @other 3u32
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool) {
    %1: bool = LogicalNot %0
    If %0 {
        Store @out 1u32
        Exit
    } else {
        Store @out 2u32
        Store @other 3u32
        Exit
    }
    Return
}
