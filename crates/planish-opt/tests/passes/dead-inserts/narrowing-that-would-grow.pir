// Two extracts and a scalar product are more than a vector product and one extract.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%v: vec4<f32>, %w: vec4<f32>) -> f32 {
    %a: vec4<f32> = FMul %v %w
    %e: f32 = CompositeExtract %a 1
    ReturnValue %e
}
---
unchanged
