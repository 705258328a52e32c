// The chain is undefined by itself if the index is, so it stays under its guard.
passes: licm

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 4>> = Variable Workgroup

fn @main(%j: u32, %fits: bool, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        If %fits {
            %p: ptr<Workgroup, u32> = AccessChain @tile %j
            Store %p %i
            Exit
        } else {
            Exit
        }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
