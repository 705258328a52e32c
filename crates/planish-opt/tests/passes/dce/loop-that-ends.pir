// A loop with no effect goes if it provably ends, even when its limit is unknown.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load @out
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: u32) {
    Return
}
