// A case knows its selector, unless it is fallen into.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    Switch %x {
        Case 1 {
            Store @out %x
            Fallthrough
        }
        Case 2 {
            Store @other %x
            Exit
        }
        Case default { Exit }
    }
    Return
}
---
fn @main(%0: u32) {
    Switch %0 {
        Case 1 {
            Store @out 1u32
            Fallthrough
        }
        Case 2 {
            Store @other %0
            Exit
        }
        Case default {
            Exit
        }
    }
    Return
}
