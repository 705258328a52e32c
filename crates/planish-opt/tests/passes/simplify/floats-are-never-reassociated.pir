// Each addition rounds.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %a: f32 = FAdd %f 1.0f32
    %b: f32 = FAdd %a 2.0f32
    %e: f32 = FAdd %b %g
    %r: f32 = FSub %e %g
    ReturnValue %r
}
---
unchanged
