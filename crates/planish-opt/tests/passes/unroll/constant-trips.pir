// A small loop with a constant trip count needs no hint.
passes: unroll, simplify, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 2u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 1u32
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
