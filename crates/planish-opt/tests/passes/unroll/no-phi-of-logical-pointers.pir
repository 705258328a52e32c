// Each copy of the exit would pass its own pointer.
passes: unroll

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main() {
    %p: ptr<Workgroup, u32> = Loop ^loop (%i: u32 = 0u32) {
        %q: ptr<Workgroup, u32> = AccessChain @tile %i
        %more: bool = ULessThan %i 1u32
        If %more { Exit } else { Exit ^loop (%q) }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Store %p 1u32
    Return
}
---
unchanged
