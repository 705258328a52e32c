// A result sinks from among others, which stay.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32, %k: u32) -> u32 {
    %kept: u32, %sunk: u32 = If %c {
        %a: u32 = IMul %x %k
        Exit (%k, %a)
    } else {
        %b: u32 = IMul %y %k
        Exit (%x, %b)
    }
    %sum: u32 = IAdd %kept %sunk
    ReturnValue %sum
}
---
fn @main(%0: bool, %1: u32, %2: u32, %3: u32) -> u32 {
    %4: u32, %5: u32 = If %0 {
        Exit (%3, %1)
    } else {
        Exit (%1, %2)
    }
    %6: u32 = IMul %5 %3
    %7: u32 = IAdd %4 %6
    ReturnValue %7
}
