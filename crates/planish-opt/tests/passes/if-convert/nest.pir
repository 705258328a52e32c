// A nest collapses in one run.
passes: if-convert

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %d: bool, %x: u32, %y: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = If %d { Exit (%x) } else { Exit (0u32) }
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
fn @main(%0: bool, %1: bool, %2: u32, %3: u32) -> u32 {
    %4: u32 = Select %1 %2 0u32
    %5: u32 = Select %0 %4 %3
    ReturnValue %5
}
