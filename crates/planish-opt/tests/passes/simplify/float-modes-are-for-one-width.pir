// The modes for 16 and 64 bits leave 32 alone.
passes: simplify

EntryPoint GLCompute @main "main"
ExecutionMode @main SignedZeroInfNanPreserve 16
ExecutionMode @main DenormFlushToZero 16
ExecutionMode @main RoundingModeRTZ 64

fn @main(%f: f32) -> f32 {
    %k: f32 = FDiv 1.0f32 4.0f32
    %a: f32 = FAdd %f 0.0f32
    %r: f32 = FMul %a %k
    ReturnValue %r
}
---
fn @main(%0: f32) -> f32 {
    %1: f32 = FMul %0 0.25f32
    ReturnValue %1
}
