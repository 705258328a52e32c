// A counter is within its limits.
passes: simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %inside: bool = ULessThan %i 128u32
        If %inside {
            Store @out %i
            Exit
        } else {
            Exit
        }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main() {
    Loop ^1 (%0: u32 = 0u32) {
        %1: bool = ULessThan %0 100u32
        If %1 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %0
        %2: u32 = IAdd %0 1u32
        Next (%2)
    }
    Return
}
