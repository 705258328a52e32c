// Each instruction leaves as many loops as it can.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        Loop ^inner (%j: u32 = 0u32) {
            %outermost: u32 = IMul %x %y
            %between: u32 = IAdd %outermost %i
            %step: u32 = IAdd %j %between
            Store @out %step
            If %c { Exit } else { Exit ^inner }
            Next (%step)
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
        %7: u32 = IAdd %4 %5
        Loop ^2 (%8: u32 = 0u32) {
            %9: u32 = IAdd %8 %7
            Store @out %9
            If %0 {
                Exit
            } else {
                Exit ^2
            }
            Next (%9)
        }
        %10: u32 = IAdd %5 1u32
        Next (%10)
    }
    Return
}
