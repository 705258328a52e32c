// Constructs with no effect go, however they are left.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    Block ^outer {
        Switch %x {
            Case 1 {
                If %c { Exit ^outer } else { Exit }
                Exit
            }
            Case default {
                %a: u32 = Load @out
                Exit
            }
        }
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    Return
}
