// Only the components that a shuffle takes are wanted.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32, %v: vec4<f32>, %w: vec4<f32>) -> vec4<f32> {
    %a: vec4<f32> = CompositeInsert %f %v 0
    %b: vec4<f32> = CompositeInsert %g %w 0
    %s: vec4<f32> = VectorShuffle %a %b 1 2 4 5
    ReturnValue %s
}
---
fn @main(%0: f32, %1: f32, %2: vec4<f32>, %3: vec4<f32>) -> vec4<f32> {
    %4: vec4<f32> = CompositeInsert %1 %3 0
    %5: vec4<f32> = VectorShuffle %2 %4 1 2 4 5
    ReturnValue %5
}
