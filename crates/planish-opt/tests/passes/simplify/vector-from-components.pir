// Components of two vectors make one shuffle.
passes: simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%v: vec4<f32>, %w: vec4<f32>) -> vec2<f32> {
    %a: f32 = CompositeExtract %v 3
    %b: f32 = CompositeExtract %w 0
    %r: vec2<f32> = CompositeConstruct %a %b
    ReturnValue %r
}
---
fn @main(%0: vec4<f32>, %1: vec4<f32>) -> vec2<f32> {
    %2: vec2<f32> = VectorShuffle %0 %1 3 4
    ReturnValue %2
}
