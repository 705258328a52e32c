// Beside a plain test, any equality that is not with a finite constant may be one too.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> bool {
    %is_nan: bool = IsNan %g
    %a: f32 = FMul %f 0.0f32
    %differs: bool = FUnordNotEqual %a %g
    %b: f32 = FMul %g 0.0f32
    %is_infinite: bool = FOrdEqual %b 0x7f800000_f32
    %either: bool = LogicalOr %is_nan %differs
    %r: bool = LogicalOr %either %is_infinite
    ReturnValue %r
}
---
unchanged
