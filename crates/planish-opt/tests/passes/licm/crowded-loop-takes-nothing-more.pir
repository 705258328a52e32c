// The loop already keeps 128 scalars alive, so hoisting would cost occupancy.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@wide: ptr<Workgroup, array<u32, 128>> = Variable Workgroup

fn @main(%n: u32, %x: u32, %many: array<u32, 128>) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %invariant: u32 = IMul %x %n
        Store @out %invariant
        Store @out %x
        Store @wide %many
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
