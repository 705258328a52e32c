// `v.x != v.x` is a test for NaN too, though it has two access chains.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main(%v: vec4<f32>) -> bool {
    %vector: ptr<Function, vec4<f32>> = Variable Function
    %a: vec4<f32> = VectorTimesScalar %v 0.0f32
    Store %vector %a
    %p: ptr<Function, f32> = AccessChain %vector 0u32
    %b: f32 = Load %p
    %q: ptr<Function, f32> = AccessChain %vector 0u32
    %e: f32 = Load %q
    %r: bool = FUnordNotEqual %b %e
    ReturnValue %r
}
---
fn @main(%0: vec4<f32>) -> bool {
    %1: ptr<Function, vec4<f32>> = Variable Function
    %2: vec4<f32> = VectorTimesScalar %0 0.0f32
    Store %1 %2
    %3: ptr<Function, f32> = AccessChain %1 0u32
    %4: f32 = Load %3
    %5: f32 = Load %3
    %6: bool = FUnordNotEqual %4 %5
    ReturnValue %6
}
