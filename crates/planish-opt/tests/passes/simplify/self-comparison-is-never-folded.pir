// `x != x` is a test for NaN.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32) -> bool {
    %a: f32 = FMul %f 0.0f32
    %r: bool = FUnordNotEqual %a %a
    ReturnValue %r
}
---
unchanged
