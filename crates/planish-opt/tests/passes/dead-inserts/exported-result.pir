// Another module may want all of the result of an exported function.
passes: dead-inserts

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %v: vec4<f32>) -> f32 {
    %r: vec4<f32> = FunctionCall @make %v %f
    %e: f32 = CompositeExtract %r 0
    ReturnValue %e
}

fn @make(%a: vec4<f32>, %b: f32) -> vec4<f32> DontInline [summary] [LinkageAttributes "make" Export] {
    %e: vec4<f32> = CompositeInsert %b %a 3
    ReturnValue %e
}
---
unchanged
