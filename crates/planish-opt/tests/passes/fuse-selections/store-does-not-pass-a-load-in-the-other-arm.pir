// An invocation in the first must read before one in the other arm of the second writes.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        %a: u32 = Load @out
        Store @other %a
        Exit
    } else {
        Exit
    }
    If %c {
        Exit
    } else {
        Store @out 1u32
        Exit
    }
    Return
}
---
unchanged
