// A trip is certain, but it may end before the division.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        If %c { Exit ^loop } else { Exit }
        %q: u32 = UDiv %x %y
        Store @out %q
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
