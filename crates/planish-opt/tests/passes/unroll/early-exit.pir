// Another exit leaves all the copies.
passes: unroll, simplify, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 2u32
        If %more { Exit } else { Exit ^loop }
        %hit: bool = IEqual %i %x
        If %hit { Exit ^loop } else { Exit }
        Store @out %i
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: u32) {
    %1: bool = IEqual %0 0u32
    Block ^1 {
        If %1 {
            Exit ^1
        } else {
            Exit
        }
        Store @out 0u32
        %2: bool = IEqual %0 1u32
        If %2 {
            Exit ^1
        } else {
            Exit
        }
        Store @out 1u32
        Exit
    }
    Return
}
