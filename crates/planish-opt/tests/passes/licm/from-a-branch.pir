// What is safe to speculate leaves a branch too.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        If %c {
            %a: u32 = IMul %x %y
            Store @out %a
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
fn @main(%0: bool, %1: u32, %2: u32, %3: u32) {
    %4: u32 = IMul %1 %2
    Loop ^1 (%5: u32 = 0u32) {
        %6: bool = ULessThan %5 %3
        If %6 {
            Exit
        } else {
            Exit ^1
        }
        If %0 {
            Store @out %4
            Exit
        } else {
            Exit
        }
        %7: u32 = IAdd %5 1u32
        Next (%7)
    }
    Return
}
