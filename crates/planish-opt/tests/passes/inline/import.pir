// A function without a body cannot be inlined.
passes: inline

EntryPoint GLCompute @main "main"

fn @main() {
    FunctionCall @import
    Return
}

fn @import() [LinkageAttributes "import" Import]
---
unchanged
