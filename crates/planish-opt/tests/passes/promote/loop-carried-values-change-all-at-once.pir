// Two variables that a loop exchanges become parameters that it exchanges.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %a: ptr<Function, u32> = Variable Function
    %b: ptr<Function, u32> = Variable Function
    Store %a %x
    Store %b %y
    Loop ^loop {
        %p: u32 = Load %a
        %q: u32 = Load %b
        Store %a %q
        Store %b %p
        If %c { Exit ^loop } else { Exit }
        Next
    }
    %r: u32 = Load %a
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 = Loop ^1 (%4: u32 = %1, %5: u32 = %2) {
        If %0 {
            Exit ^1 (%5)
        } else {
            Exit
        }
        Next (%5, %4)
    }
    ReturnValue %3
}
