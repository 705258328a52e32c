// The product that no test sees folds, and so does what cannot hide a NaN.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %seen: f32 = FMul %f 0.0f32
    %same: f32 = FMul %seen 1.0f32
    %is_nan: bool = IsNan %same
    %unseen: f32 = FMul %g 0.0f32
    %r: f32 = Select %is_nan %unseen %f
    ReturnValue %r
}
---
fn @main(%0: f32, %1: f32) -> f32 {
    %2: f32 = FMul %0 0.0f32
    %3: bool = IsNan %2
    %4: f32 = Select %3 0.0f32 %0
    ReturnValue %4
}
