// Any component may be the one that a run-time index reads.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%n: u32, %f: f32, %v: vec4<f32>) -> f32 {
    %a: vec4<f32> = CompositeInsert %f %v 3
    %e: f32 = VectorExtractDynamic %a %n
    ReturnValue %e
}
---
unchanged
