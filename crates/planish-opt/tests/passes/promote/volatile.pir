// A variable with a volatile access stays in memory.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x
    %r: u32 = Load %local Volatile
    ReturnValue %r
}
---
unchanged
