// `x * 0` is NaN for an infinite x.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32) -> bool {
    %a: f32 = FMul %f 0.0f32
    %r: bool = IsNan %a
    ReturnValue %r
}
---
unchanged
