// The components of an input are loaded together.
passes: combine-loads, dce

EntryPoint Fragment @main "main"
@input: ptr<Input, vec4<f32>> = Variable Input [Location 0]

fn @main() -> f32 {
    %a_pointer: ptr<Input, f32> = AccessChain @input 0u32
    %a: f32 = Load %a_pointer
    %b_pointer: ptr<Input, f32> = AccessChain @input 2u32
    %b: f32 = Load %b_pointer
    %r: f32 = FAdd %a %b
    ReturnValue %r
}
---
fn @main() -> f32 {
    %0: vec4<f32> = Load @input
    %1: f32 = CompositeExtract %0 0
    %2: f32 = CompositeExtract %0 2
    %3: f32 = FAdd %1 %2
    ReturnValue %3
}
