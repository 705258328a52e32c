// A case that is fallen into takes the variable as a parameter.
passes: promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %local: ptr<Function, u32> = Variable Function
    Store %local 0u32
    Switch %x {
        Case 1 {
            Store %local 1u32
            Fallthrough
        }
        Case 2 {
            %a: u32 = Load %local
            Store @out %a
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
            Fallthrough (1u32)
        }
        Case 2 (%1: u32 = 0u32) {
            Store @out %1
            Exit
        }
        Case default {
            Exit
        }
    }
    Return
}
