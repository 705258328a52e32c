// One variable is passed twice and written, so copies would not behave like it.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    %local: ptr<Function, u32> = Variable Function
    FunctionCall @mix %local %local
    Return
}

fn @mix(%p: ptr<Function, u32>, %q: ptr<Function, u32>) {
    Store %p 1u32
    %a: u32 = Load %q
    Store @out %a
    Return
}
---
unchanged
