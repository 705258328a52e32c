// Folding rounds to nearest, and this module towards zero.
passes: simplify

EntryPoint GLCompute @main "main"
ExecutionMode @main RoundingModeRTZ 32

fn @main() -> f32 {
    %r: f32 = FAdd 16777216.0f32 3.0f32
    ReturnValue %r
}
---
unchanged
