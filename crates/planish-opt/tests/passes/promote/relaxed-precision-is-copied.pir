// The value that stands for a variable has its precision.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %low: ptr<Function, u32> = Variable Function [RelaxedPrecision]
    %high: ptr<Function, u32> = Variable Function
    Store %low %x
    Store %high %x
    If %c {
        Store %low %y
        Store %high %y
        Exit
    } else {
        Exit
    }
    %a: u32 = Load %low
    %b: u32 = Load %high
    %r: u32 = IAdd %a %b
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 [RelaxedPrecision], %4: u32 = If %0 {
        Exit (%2, %2)
    } else {
        Exit (%1, %1)
    }
    %5: u32 = IAdd %3 %4
    ReturnValue %5
}
