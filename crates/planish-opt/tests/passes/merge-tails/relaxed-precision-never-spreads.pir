// Operations of different precision are not equal.
passes: merge-tails

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %f: f32, %g: f32) -> f32 {
    %r: f32 = If %c {
        %a: f32 = FMul %f %g [RelaxedPrecision]
        Exit (%a)
    } else {
        %b: f32 = FMul %f %g
        Exit (%b)
    }
    ReturnValue %r
}
---
unchanged
