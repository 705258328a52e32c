// Only what reaches the invariant output is kept as it is written, though it is read back.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]
@colour: ptr<Output, f32> = Variable Output [Location 1]

fn @main(%x: f32) {
    %shared: f32 = FMul %x 1.0f32
    Store @position %shared
    %read: f32 = Load @position
    %flipped: f32 = FMul %read -1.0f32
    Store @position %flipped
    %k: f32 = FMul 0.5f32 4.0f32
    %a: f32 = FAdd %shared 0.0f32
    %b: f32 = FMul %a %k
    Store @colour %b
    Return
}
---
fn @main(%0: f32) {
    %1: f32 = FMul %0 1.0f32
    Store @position %1
    %2: f32 = Load @position
    %3: f32 = FMul %2 -1.0f32
    Store @position %3
    %4: f32 = FMul %1 2.0f32
    Store @colour %4
    Return
}
