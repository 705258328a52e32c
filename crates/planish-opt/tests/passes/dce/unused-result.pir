// An unused result goes, with what computes it.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %used: u32, %unused: u32 = If %c {
        %q: u32 = UDiv %x %y
        Exit (1u32, %q)
    } else {
        Exit (2u32, 0u32)
    }
    ReturnValue %used
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 = If %0 {
        Exit (1u32)
    } else {
        Exit (2u32)
    }
    ReturnValue %3
}
