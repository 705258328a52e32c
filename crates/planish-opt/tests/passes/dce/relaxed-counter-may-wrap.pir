// A counter of relaxed precision may wrap before it reaches its limit.
passes: dce

EntryPoint GLCompute @main "main"

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100000u32
        If %more { Exit } else { Exit ^loop }
        %next: u32 = IAdd %i 1u32 [RelaxedPrecision]
        Next (%next)
    }
    Return
}
---
unchanged
