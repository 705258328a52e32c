// A limit that is computed in the loop may run away from the counter.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %limit: u32 = IAdd %i %n
        %more: bool = INotEqual %i %limit
        If %more { Exit } else { Exit ^loop }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
