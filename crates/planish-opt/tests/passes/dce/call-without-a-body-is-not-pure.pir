// A call stays if its callee, or one that it calls, is imported.
passes: infer-effects, dce

EntryPoint GLCompute @main "main"

fn @main() {
    FunctionCall @outer
    Return
}

fn @outer() {
    FunctionCall @import
    Return
}

fn @import() [LinkageAttributes "import" Import]
---
unchanged
