// A dear arm is worth skipping.
passes: if-convert

EntryPoint GLCompute @main "main"
@matrix: ptr<Private, mat4<vec4<f32>>> = Variable Private

fn @main(%c: bool, %v: vec4<f32>, %w: vec4<f32>) -> vec4<f32> {
    %m: mat4<vec4<f32>> = Load @matrix
    %r: vec4<f32> = If %c {
        %a: mat4<vec4<f32>> = MatrixInverse %m
        %b: vec4<f32> = MatrixTimesVector %a %v
        Exit (%b)
    } else {
        Exit (%w)
    }
    ReturnValue %r
}
---
unchanged
