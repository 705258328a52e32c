// An extract finds its part through inserts and shuffles.
passes: simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32, %v: vec4<f32>, %w: vec4<f32>) -> f32 {
    %a: vec4<f32> = CompositeInsert %f %v 1
    %b: vec4<f32> = CompositeInsert %g %a 2
    %s: vec2<f32> = VectorShuffle %w %b 5 0
    %r: f32 = CompositeExtract %s 0
    ReturnValue %r
}
---
fn @main(%0: f32, %1: f32, %2: vec4<f32>, %3: vec4<f32>) -> f32 {
    ReturnValue %0
}
