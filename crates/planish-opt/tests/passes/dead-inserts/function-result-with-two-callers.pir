// A part of a result stays if any call wants it.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %v: vec4<f32>, %w: vec4<f32>) -> f32 {
    %r: vec4<f32> = FunctionCall @make %v %f
    %a: f32 = CompositeExtract %r 0
    %s: vec4<f32> = FunctionCall @make %w %a
    %e: f32 = CompositeExtract %s 3
    ReturnValue %e
}

fn @make(%a: vec4<f32>, %b: f32) -> vec4<f32> DontInline [summary] {
    %e: vec4<f32> = CompositeInsert %b %a 3
    ReturnValue %e
}
---
unchanged
