// A run-time index is not a member, and one load has nothing to share.
passes: combine-loads

EntryPoint Fragment @main "main"
@input: ptr<Input, vec4<f32>> = Variable Input [Location 0]

fn @main(%n: u32) -> f32 {
    %a_pointer: ptr<Input, f32> = AccessChain @input 0u32
    %a: f32 = Load %a_pointer
    %b_pointer: ptr<Input, f32> = AccessChain @input %n
    %b: f32 = Load %b_pointer
    %r: f32 = FAdd %a %b
    ReturnValue %r
}
---
unchanged
