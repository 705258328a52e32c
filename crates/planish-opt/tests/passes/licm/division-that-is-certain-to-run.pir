// A loop that is certain to make a trip would have divided anyway.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %q: u32 = UDiv %x %y
        Store @out %q
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: u32, %1: u32) {
    %2: u32 = UDiv %0 %1
    Loop ^1 (%3: u32 = 0u32) {
        %4: bool = ULessThan %3 100u32
        If %4 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %2
        %5: u32 = IAdd %3 1u32
        Next (%5)
    }
    Return
}
