// A component of a vector is inserted and extracted, even at a run-time index.
passes: promote

EntryPoint GLCompute @main "main"

fn @main(%n: u32, %f: f32, %v: vec4<f32>) -> f32 {
    %vector: ptr<Function, vec4<f32>> = Variable Function
    Store %vector %v
    %p: ptr<Function, f32> = AccessChain %vector %n
    Store %p %f
    %q: ptr<Function, f32> = AccessChain %vector 2u32
    %r: f32 = Load %q
    ReturnValue %r
}
---
fn @main(%0: u32, %1: f32, %2: vec4<f32>) -> f32 {
    %3: vec4<f32> = VectorInsertDynamic %2 %1 %0
    %4: f32 = CompositeExtract %3 2
    ReturnValue %4
}
