// Floats round to nearest even, in their own width.
passes: simplify

EntryPoint GLCompute @main "main"

fn @main() -> u32 {
    %a: f32 = FAdd 16777216.0f32 1.0f32
    %b: f32 = FAdd %a 3.0f32
    %r: u32 = Bitcast %b
    ReturnValue %r
}
---
fn @main() -> u32 {
    ReturnValue 0x4b800002_u32
}
