// The parameter is found to be invariant at the back edge, and its uses still fold.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32, %k: u32 = 3u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %twice: u32 = IMul %k 2u32
        Store @out %twice
        %same: u32 = If false { Exit (%i) } else { Exit (%k) }
        %next: u32 = IAdd %i 1u32
        Next (%next, %same)
    }
    Return
}
---
fn @main(%0: u32) {
    Loop ^1 (%1: u32 = 0u32) {
        %2: bool = ULessThan %1 %0
        If %2 {
            Exit
        } else {
            Exit ^1
        }
        Store @out 6u32
        %3: u32 = IAdd %1 1u32
        Next (%3)
    }
    Return
}
