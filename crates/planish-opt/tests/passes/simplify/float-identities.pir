// Where the module allows, `x + 0` is x and `x * 0` is 0.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %a: f32 = FAdd %f 0.0f32
    %b: f32 = FMul %g 0.0f32
    %r: f32 = FMax %a %b
    ReturnValue %r
}
---
fn @main(%0: f32, %1: f32) -> f32 {
    %2: f32 = FMax %0 0.0f32
    ReturnValue %2
}
