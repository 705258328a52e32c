// An insert into an array goes if its element is never read.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@values: ptr<Workgroup, array<f32, 8>> = Variable Workgroup

fn @main(%f: f32) -> f32 {
    %whole: array<f32, 8> = Load @values
    %a: array<f32, 8> = CompositeInsert %f %whole 5
    %e: f32 = CompositeExtract %a 2
    ReturnValue %e
}
---
fn @main(%0: f32) -> f32 {
    %1: array<f32, 8> = Load @values
    %2: f32 = CompositeExtract %1 2
    ReturnValue %2
}
