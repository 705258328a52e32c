// In a loop, a load comes after the store that follows it.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    %local: ptr<Function, u32> = Variable Function
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %local
        Store @out %a
        Store %local %i
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
