// A loop parameter that feeds only itself goes.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32, %waste: u32 = 1u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 1u32
        %triple: u32 = IMul %waste 3u32
        Next (%next, %triple)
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
        Store @out %1
        %3: u32 = IAdd %1 1u32
        Next (%3)
    }
    Return
}
