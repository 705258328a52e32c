// A loop that tests its stepped counter runs once more than its test passes.
passes: unroll, simplify, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        Store @out %i
        %next: u32 = IAdd %i 1u32
        %more: bool = ULessThan %next 2u32
        If %more { Exit } else { Exit ^loop }
        Next (%next)
    }
    Return
}
---
fn @main() {
    Store @out 0u32
    Store @out 1u32
    Return
}
