// Demand passes through a select to both of its choices.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %f: f32, %v: vec4<f32>, %w: vec4<f32>) -> vec2<f32> {
    %a: vec4<f32> = CompositeInsert %f %v 3
    %s: vec4<f32> = Select %c %a %w
    %t: vec2<f32> = VectorShuffle %s %s 0 1
    ReturnValue %t
}
---
fn @main(%0: bool, %1: f32, %2: vec4<f32>, %3: vec4<f32>) -> vec2<f32> {
    %4: vec4<f32> = Select %0 %2 %3
    %5: vec2<f32> = VectorShuffle %4 %4 0 1
    ReturnValue %5
}
