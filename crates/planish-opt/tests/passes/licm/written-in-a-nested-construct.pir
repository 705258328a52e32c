// A store at any depth changes what the loop reads.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load @out
        Store @other %a
        Loop ^inner {
            If %c {
                Store @out %i
                Exit ^inner
            } else {
                Exit
            }
            Next
        }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
