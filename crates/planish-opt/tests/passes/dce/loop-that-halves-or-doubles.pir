// Both loops end within 32 trips.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%n: u32) {
    Loop ^down (%i: u32 = %n) {
        %more: bool = INotEqual %i 0u32
        If %more { Exit } else { Exit ^down }
        %half: u32 = UDiv %i 2u32
        Next (%half)
    }
    Loop ^up (%j: u32 = 1u32) {
        %less: bool = ULessThan %j 0x80000000_u32
        If %less { Exit } else { Exit ^up }
        %twice: u32 = IMul %j 2u32
        Next (%twice)
    }
    Return
}
---
fn @main(%0: u32) {
    Return
}
