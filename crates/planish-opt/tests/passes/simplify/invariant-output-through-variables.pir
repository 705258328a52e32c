// The value goes through a local array, a private variable and another output.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]
@colour: ptr<Output, f32> = Variable Output [Location 1]
@kept: ptr<Private, f32> = Variable Private

fn @main(%x: f32, %i: u32, %j: u32) {
    %array: ptr<Function, array<f32, 4>> = Variable Function
    %a: f32 = FMul %x 1.0f32
    %p: ptr<Function, f32> = AccessChain %array %i
    Store %p %a
    %q: ptr<Function, f32> = AccessChain %array %j
    %b: f32 = Load %q
    Store @kept %b
    %c: f32 = Load @kept
    Store @colour %c
    %d: f32 = Load @colour
    Store @position %d
    Return
}
---
unchanged
