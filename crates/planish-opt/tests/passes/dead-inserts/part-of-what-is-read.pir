// An insert stays if what is read contains its part.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@matrix: ptr<Workgroup, mat2<vec4<f32>>> = Variable Workgroup

fn @main(%f: f32) -> vec4<f32> {
    %whole: mat2<vec4<f32>> = Load @matrix
    %a: mat2<vec4<f32>> = CompositeInsert %f %whole 1 2
    %column: vec4<f32> = CompositeExtract %a 1
    ReturnValue %column
}
---
unchanged
