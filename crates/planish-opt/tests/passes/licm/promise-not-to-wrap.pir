// The promise may hold only when the loop makes a trip.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = IAdd %x %y [NoSignedWrap]
        Store @out %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
