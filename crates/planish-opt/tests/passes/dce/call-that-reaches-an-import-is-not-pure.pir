// A function that calls one with no body may do anything.
passes: infer-effects, dce

EntryPoint GLCompute @main "main"

fn @main() {
    FunctionCall @outer
    Return
}

fn @outer() {
    FunctionCall @imported
    Return
}

fn @imported() [LinkageAttributes "imported" Import]
---
unchanged
