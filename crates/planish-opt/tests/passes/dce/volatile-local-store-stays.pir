// A volatile store stays even if nothing can read it.
passes: dce

EntryPoint GLCompute @main "main"

fn @main(%x: u32) {
    %local: ptr<Function, u32> = Variable Function
    Store %local %x Volatile
    Return
}
---
unchanged
