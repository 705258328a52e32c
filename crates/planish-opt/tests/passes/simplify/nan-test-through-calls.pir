// One function makes the product, and another tests it.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32) -> bool {
    %a: f32 = FunctionCall @make %f
    %r: bool = FunctionCall @test %a
    ReturnValue %r
}

fn @make(%f: f32) -> f32 {
    %r: f32 = FMul %f 0.0f32
    ReturnValue %r
}

fn @test(%f: f32) -> bool {
    %r: bool = IsInf %f
    ReturnValue %r
}
---
unchanged
