// A variable that is decorated as volatile stays in memory, though its accesses are plain.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%x: u32) -> u32 {
    %local: ptr<Function, u32> = Variable Function [Volatile]
    Store %local %x
    %r: u32 = Load %local
    ReturnValue %r
}
---
unchanged
