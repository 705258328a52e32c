// Each further exit adds a level.
passes: nest-exits

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool) {
    Block ^body {
        If %c { Exit ^body } else { Exit }
        Store @out 1u32
        If %d { Exit ^body } else { Exit }
        Store @other 2u32
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: bool) {
    If %0 {
        Exit
    } else {
        Store @out 1u32
        If %1 {
            Exit
        } else {
            Store @other 2u32
            Exit
        }
        Exit
    }
    Return
}
