// With a step of 2, the counter can pass an odd limit for ever.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = INotEqual %i %n
        If %more { Exit } else { Exit ^loop }
        %next: u32 = IAdd %i 2u32
        Next (%next)
    }
    Return
}
---
unchanged
