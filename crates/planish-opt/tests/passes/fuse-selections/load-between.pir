// A load cannot rise above a store that it may see.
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
    %a: u32 = Load @out
    If %c {
        Store @other %a
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
