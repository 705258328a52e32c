// Fewer invocations are active on each trip.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %s: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @out %s
        If %c { Exit ^loop } else { Exit }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
