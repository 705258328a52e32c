// Three exchanges leave the two values exchanged.
passes: unroll, simplify, simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32) -> u32 {
    %r: u32 = Loop ^loop (%i: u32 = 0u32, %a: u32 = %x, %b: u32 = %y) {
        %more: bool = ULessThan %i 3u32
        If %more { Exit } else { Exit ^loop (%a) }
        %next: u32 = IAdd %i 1u32
        Next (%next, %b, %a)
    }
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    ReturnValue %1
}
