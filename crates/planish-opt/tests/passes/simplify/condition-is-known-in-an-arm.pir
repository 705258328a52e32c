// Inside an arm, the condition is known.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    If %c {
        If %c {
            Store @out 1u32
            Exit
        } else {
            Store @out 2u32
            Exit
        }
        Exit
    } else {
        %a: u32 = Select %c 3u32 4u32
        Store @out %a
        Exit
    }
    Return
}
---
fn @main(%0: bool) {
    If %0 {
        Store @out 1u32
        Exit
    } else {
        Store @out 4u32
        Exit
    }
    Return
}
