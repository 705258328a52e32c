// The shift may be too long where the first test fails. A select stops that poison, and `LogicalAnd` would not.
passes: if-convert, simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%k: u32, %m: u32) {
    %fits: bool = ULessThan %k 32u32
    If %fits {
        %shifted: u32 = ShiftRightLogical %m %k
        %any: bool = INotEqual %shifted 0u32
        If %any { Store @out 1u32; Exit } else { Exit }
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: u32, %1: u32) {
    %2: bool = ULessThan %0 32u32
    %3: u32 = ShiftRightLogical %1 %0
    %4: bool = INotEqual %3 0u32
    %5: bool = Select %2 %4 false
    If %5 {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    Return
}
