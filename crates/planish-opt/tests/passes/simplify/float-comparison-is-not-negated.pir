// With a NaN, `!(a < b)` is not `a >= b`.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%f: f32, %g: f32) -> bool {
    %less: bool = FOrdLessThan %f %g
    %r: bool = LogicalNot %less
    ReturnValue %r
}
---
unchanged
