// Vector arithmetic with one live component becomes scalar, and keeps its decorations.
passes: dead-inserts, simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> f32 {
    %a: vec2<f32> = CompositeConstruct %f %g
    %b: vec2<f32> = FMul %a vec2<f32>(2.0f32, 3.0f32) [NoContraction]
    %e: f32 = CompositeExtract %b 1
    ReturnValue %e
}
---
fn @main(%0: f32, %1: f32) -> f32 {
    %2: f32 = FMul %1 3.0f32 [NoContraction]
    ReturnValue %2
}
