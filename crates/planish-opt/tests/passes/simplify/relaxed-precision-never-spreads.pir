// A product of relaxed precision does not stand for one of full precision.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %a: f32 = FMul %f %g [RelaxedPrecision]
    %b: f32 = FMul %f %g
    %r: f32 = FSub %a %b
    ReturnValue %r
}
---
unchanged
