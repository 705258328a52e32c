// On the second trip, the load sees the store that follows it.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    Store @out %x
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load @out
        %b: u32 = IAdd %a %i
        Store @out %b
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
