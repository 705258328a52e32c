// -0 + 0 is not -0, and infinity times 0 is not 0.
passes: simplify

EntryPoint GLCompute @main "main"
ExecutionMode @main SignedZeroInfNanPreserve 32

fn @main(%f: f32, %g: f32) -> f32 {
    %a: f32 = FAdd %f 0.0f32
    %b: f32 = FMul %g 0.0f32
    %r: f32 = FMax %a %b
    ReturnValue %r
}
---
unchanged
