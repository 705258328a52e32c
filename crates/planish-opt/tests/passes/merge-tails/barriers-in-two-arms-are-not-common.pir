// A barrier stays where it is.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool) {
    If %c {
        ControlBarrier 2u32 2u32 264u32
        Exit
    } else {
        ControlBarrier 2u32 2u32 264u32
        Exit
    }
    Return
}
---
unchanged
