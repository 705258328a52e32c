// Each component of a normalised vector depends on all of them.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %v: vec4<f32>) -> f32 {
    %a: vec4<f32> = CompositeInsert %f %v 3
    %b: vec4<f32> = Normalize %a
    %e: f32 = CompositeExtract %b 0
    ReturnValue %e
}
---
unchanged
