// An invocation in the second may read what one in the other arm of the first wrote.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    If %c {
        Exit
    } else {
        %a: u32 = Load @out
        Store @other %a
        Exit
    }
    Return
}
---
unchanged
