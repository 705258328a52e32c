// Scalars, vectors, composites and GLSL.std.450 fold.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main() -> u32 {
    %a: vec2<f32> = FMul vec2<f32>(3.0f32, 4.0f32) vec2<f32>(3.0f32, 4.0f32)
    %b: f32 = CompositeExtract %a 1
    %e: f32 = FMax %b 2.0f32
    %r: u32 = ConvertFToU %e
    ReturnValue %r
}
---
fn @main() -> u32 {
    ReturnValue 16u32
}
