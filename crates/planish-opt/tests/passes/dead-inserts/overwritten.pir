// An insert goes if a later one overwrites its part.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32, %v: vec4<f32>) -> vec4<f32> {
    %a: vec4<f32> = CompositeInsert %f %v 1
    %b: vec4<f32> = CompositeInsert %g %a 1
    ReturnValue %b
}
---
fn @main(%0: f32, %1: f32, %2: vec4<f32>) -> vec4<f32> {
    %3: vec4<f32> = CompositeInsert %1 %2 1
    ReturnValue %3
}
