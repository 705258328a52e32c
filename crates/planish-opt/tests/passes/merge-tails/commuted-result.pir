// A result sinks if its operands differ in one place, in either order.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = IAdd %x %n
        Exit (%a)
    } else {
        %b: u32 = IAdd %n %y
        Exit (%b)
    }
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32, %3: u32) -> u32 {
    %4: u32 = If %0 {
        Exit (%1)
    } else {
        Exit (%2)
    }
    %5: u32 = IAdd %4 %3
    ReturnValue %5
}
