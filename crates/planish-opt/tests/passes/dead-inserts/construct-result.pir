// Demand passes through the result of a construct.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%c: bool, %f: f32, %v: vec4<f32>, %w: vec4<f32>) -> vec3<f32> {
    %r: vec4<f32> = If %c {
        %a: vec4<f32> = CompositeInsert %f %v 3
        Exit (%a)
    } else {
        Exit (%w)
    }
    %t: vec3<f32> = VectorShuffle %r %r 0 1 2
    ReturnValue %t
}
---
fn @main(%0: bool, %1: f32, %2: vec4<f32>, %3: vec4<f32>) -> vec3<f32> {
    %4: vec4<f32> = If %0 {
        Exit (%2)
    } else {
        Exit (%3)
    }
    %5: vec3<f32> = VectorShuffle %4 %4 0 1 2
    ReturnValue %5
}
