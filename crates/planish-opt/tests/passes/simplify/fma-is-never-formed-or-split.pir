// A product and a sum stay two operations, and an FMA stays one.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %a: f32 = FMul %f %g
    %b: f32 = FAdd %a %f
    %r: f32 = Fma %b %g 0.0f32
    ReturnValue %r
}
---
unchanged
