// Each arm multiplies by a constant of its own, which is cheaper than to multiply by a variable.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32) -> u32 {
    %product: u32 = If %c {
        %a: u32 = IMul %x 2u32
        Exit (%a)
    } else {
        %b: u32 = IMul %x 8u32
        Exit (%b)
    }
    ReturnValue %product
}
---
unchanged
