// Demand follows a path through a struct, a matrix and a vector.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@Node = TypeStruct f32 mat2<vec4<f32>>
@node: ptr<Workgroup, @Node> = Variable Workgroup

fn @main(%f: f32, %g: f32) -> vec4<f32> {
    %whole: @Node = Load @node
    %a: @Node = CompositeInsert %f %whole 1 0 2
    %b: @Node = CompositeInsert %g %a 1 1 2
    %column: vec4<f32> = CompositeExtract %b 1 1
    ReturnValue %column
}
---
fn @main(%0: f32, %1: f32) -> vec4<f32> {
    %2: @Node = Load @node
    %3: @Node = CompositeInsert %1 %2 1 1 2
    %4: vec4<f32> = CompositeExtract %3 1 1
    ReturnValue %4
}
