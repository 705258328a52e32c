// One arm writes before it loads.
passes: share

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        Store @out 1u32
        %a: u32 = Load @out
        Store @other %a
        Exit
    } else {
        %b: u32 = Load @out
        Store @other %b
        Exit
    }
    Return
}
---
unchanged
