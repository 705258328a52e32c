// `i <= n` always holds when n is the largest value.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThanEqual %i %n
        If %more { Exit } else { Exit ^loop }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
