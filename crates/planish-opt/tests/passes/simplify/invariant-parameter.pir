// A parameter that never changes is its initial value.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    Loop ^loop (%a: u32 = %x) {
        Store @out %a
        If %c { Exit } else { Exit ^loop }
        Next (%a)
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    Loop ^1 {
        Store @out %1
        If %0 {
            Exit
        } else {
            Exit ^1
        }
        Next
    }
    Return
}
