// None of these modes tells `x * 1` from `x`.
passes: simplify

EntryPoint GLCompute @main "main"
ExecutionMode @main SignedZeroInfNanPreserve 32
ExecutionMode @main DenormPreserve 32
ExecutionMode @main RoundingModeRTZ 32

fn @main(%f: f32) -> f32 {
    %r: f32 = FMul %f 1.0f32
    ReturnValue %r
}
---
fn @main(%0: f32) -> f32 {
    ReturnValue %0
}
