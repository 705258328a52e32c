// A loop on constants becomes its result, even for size.
passes: unroll, simplify, simplify, dce
goal: size

EntryPoint GLCompute @main "main"

fn @main() -> u32 {
    %r: u32 = Loop ^loop (%i: u32 = 0u32, %sum: u32 = 0u32) {
        %more: bool = ULessThan %i 10u32
        If %more { Exit } else { Exit ^loop (%sum) }
        %total: u32 = IAdd %sum %i
        %next: u32 = IAdd %i 1u32
        Next (%next, %total)
    }
    ReturnValue %r
}
---
fn @main() -> u32 {
    ReturnValue 45u32
}
