// The branch may be what keeps the divisor from zero.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = UDiv %x %n
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
unchanged
