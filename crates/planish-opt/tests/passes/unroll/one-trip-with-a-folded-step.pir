// In a loop of one trip, `simplify` has folded the step to a constant.
passes: unroll, simplify, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 1u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        Next (1u32)
    }
    Return
}
---
fn @main() {
    Store @out 0u32
    Return
}
