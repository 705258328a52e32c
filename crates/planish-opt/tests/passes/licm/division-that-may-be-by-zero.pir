// The loop may make no trip, and then the divisor may be zero.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %q: u32 = UDiv %x %n
        Store @out %q
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
