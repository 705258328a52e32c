// The hint is obeyed, whatever the body holds.
passes: unroll-hinted, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i 3u32
        If %more { Exit } else { Exit ^loop }
        If %c { Store @out %i; Exit } else { Exit }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: bool) {
    Block {
        If %0 {
            Store @out 0u32
            Exit
        } else {
            Exit
        }
        If %0 {
            Store @out 1u32
            Exit
        } else {
            Exit
        }
        If %0 {
            Store @out 2u32
            Exit
        } else {
            Exit
        }
        Exit
    }
    Return
}
