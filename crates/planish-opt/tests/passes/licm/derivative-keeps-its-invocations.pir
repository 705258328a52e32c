// A derivative stays where it is.
passes: licm

EntryPoint Fragment @main "main"
@real: ptr<Workgroup, f32> = Variable Workgroup

fn @main(%f: f32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %slope: f32 = DPdx %f
        Store @real %slope
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
