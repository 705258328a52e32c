// Two operands differ.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = ISub %x %n
        Exit (%a)
    } else {
        %b: u32 = ISub %n %y
        Exit (%b)
    }
    ReturnValue %r
}
---
unchanged
