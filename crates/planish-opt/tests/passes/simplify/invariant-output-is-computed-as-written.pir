// Another module with this expression may not know the constants.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, vec4<f32>> = Variable Output [BuiltIn Position] [Invariant]

fn @main(%v: vec4<f32>) {
    %a: f32 = FMul 0.1f32 3.0f32
    %b: vec4<f32> = VectorTimesScalar %v %a
    %e: vec4<f32> = VectorTimesScalar %b 1.0f32
    Store @position %e
    Return
}
---
unchanged
