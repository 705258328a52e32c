// A function with no body has no summary, so its caller may do anything.
passes: infer-effects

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
fn @main() {
    FunctionCall @outer
    Return
}

fn @outer() [summary hazards(ordered|traps|convergent|unique|ends|hangs) reads(private|workgroup|buffer|output|other|constant) writes(private|workgroup|buffer|output|other)] {
    FunctionCall @import
    Return
}

fn @import() [LinkageAttributes "import" Import]
