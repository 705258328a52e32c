// A volatile load runs on every trip.
passes: licm

EntryPoint GLCompute @main "main"
@flag: ptr<Workgroup, u32> = Variable Workgroup [Volatile]
@state: ptr<Private, u32> = Variable Private

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load @flag
        Store @state %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
