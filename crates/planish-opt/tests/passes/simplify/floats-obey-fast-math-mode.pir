// A mode that allows nothing turns the identities off.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %a: f32 = FAdd %f 0.0f32 [FPFastMathMode None]
    %b: f32 = FMul %g 0.0f32 [FPFastMathMode None]
    %r: f32 = FMax %a %b
    ReturnValue %r
}
---
unchanged
