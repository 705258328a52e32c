// A variable that is passed to a function stays in memory.
passes: promote

EntryPoint GLCompute @main "main"

fn @main() -> u32 {
    %local: ptr<Function, u32> = Variable Function
    FunctionCall @set %local
    %r: u32 = Load %local
    ReturnValue %r
}

fn @set(%p: ptr<Function, u32>) {
    Store %p 1u32
    Return
}
---
unchanged
