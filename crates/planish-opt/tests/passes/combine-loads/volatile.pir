// Volatile loads stay.
passes: combine-loads

EntryPoint Fragment @main "main"
@input: ptr<Input, vec4<f32>> = Variable Input [Location 0]

fn @main() -> f32 {
    %a_pointer: ptr<Input, f32> = AccessChain @input 0u32
    %a: f32 = Load %a_pointer Volatile
    %b_pointer: ptr<Input, f32> = AccessChain @input 2u32
    %b: f32 = Load %b_pointer Volatile
    %r: f32 = FAdd %a %b
    ReturnValue %r
}
---
unchanged
