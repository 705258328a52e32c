// A reduction's stride takes three trips to go from 4 to 0.
passes: unroll-hinted, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 4u32) Unroll {
        %more: bool = UGreaterThan %i 0u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = ShiftRightLogical %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main() {
    Block {
        Store @out 4u32
        Store @out 2u32
        Store @out 1u32
        Exit
    }
    Return
}
