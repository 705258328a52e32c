// A pointer stays one if it goes on to a function that may do anything.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"

fn @main() {
    %local: ptr<Function, u32> = Variable Function
    FunctionCall @pass %local
    Return
}

fn @pass(%p: ptr<Function, u32>) {
    FunctionCall @import %p
    Return
}

fn @import(%p: ptr<Function, u32>) [LinkageAttributes "import" Import]
---
unchanged
