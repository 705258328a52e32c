// A function does not compute a part of its result that no caller uses.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %v: vec4<f32>) -> f32 {
    %r: vec4<f32> = FunctionCall @make %v %f
    %e: f32 = CompositeExtract %r 0
    ReturnValue %e
}

fn @make(%a: vec4<f32>, %b: f32) -> vec4<f32> DontInline [summary] {
    %e: vec4<f32> = CompositeInsert %b %a 3
    ReturnValue %e
}
---
fn @main(%0: f32, %1: vec4<f32>) -> f32 {
    %2: vec4<f32> = FunctionCall @make %1 %0
    %3: f32 = CompositeExtract %2 0
    ReturnValue %3
}

fn @make(%0: vec4<f32>, %1: f32) -> vec4<f32> DontInline {
    ReturnValue %0
}
