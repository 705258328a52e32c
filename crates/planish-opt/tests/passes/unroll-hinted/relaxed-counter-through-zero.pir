// A small signed counter fits the 16 bits that relaxed precision has.
passes: unroll-hinted, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, i32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: i32 = -1i32) Unroll {
        %more: bool = SLessThanEqual %i 1i32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: i32 = IAdd %i 1i32 [RelaxedPrecision]
        Next (%next)
    }
    Return
}
---
fn @main() {
    Block {
        Store @out -1i32
        Store @out 0i32
        Store @out 1i32
        Exit
    }
    Return
}
