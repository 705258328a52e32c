// The two parameters are one variable.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32) -> bool {
    %v: ptr<Function, f32> = Variable Function
    %r: bool = FunctionCall @test %v %v %f
    ReturnValue %r
}

fn @test(%p: ptr<Function, f32>, %q: ptr<Function, f32>, %f: f32) -> bool {
    %a: f32 = FMul %f 0.0f32
    Store %p %a
    %b: f32 = Load %q
    %r: bool = IsNan %b
    ReturnValue %r
}
---
unchanged
