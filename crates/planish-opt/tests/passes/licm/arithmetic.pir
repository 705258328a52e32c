// Invariant arithmetic leaves the loop, each instruction after its operands.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = IMul %x %y
        %b: u32 = IAdd %a 3u32
        %e: u32 = BitwiseXor %b %i
        Store @out %e
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: u32, %1: u32, %2: u32) {
    %3: u32 = IMul %0 %1
    %4: u32 = IAdd %3 3u32
    Loop ^1 (%5: u32 = 0u32) {
        %6: bool = ULessThan %5 %2
        If %6 {
            Exit
        } else {
            Exit ^1
        }
        %7: u32 = BitwiseXor %4 %5
        Store @out %7
        %8: u32 = IAdd %5 1u32
        Next (%8)
    }
    Return
}
