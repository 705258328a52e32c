// A caller may pass one variable twice.
passes: memory

EntryPoint GLCompute @main "main"

fn @main() {
    %local: ptr<Function, u32> = Variable Function
    %r: u32 = FunctionCall @mix %local %local
    Return
}

fn @mix(%p: ptr<Function, u32>, %q: ptr<Function, u32>) -> u32 {
    Store %p 1u32
    Store %q 2u32
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
