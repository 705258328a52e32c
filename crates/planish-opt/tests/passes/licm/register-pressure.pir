// A large value is not kept in registers across a loop.
passes: licm

EntryPoint GLCompute @main "main"
@from: ptr<Private, array<u32, 256>> = Variable Private
@to: ptr<Workgroup, array<u32, 256>> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: array<u32, 256> = Load @from
        Store @to %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
