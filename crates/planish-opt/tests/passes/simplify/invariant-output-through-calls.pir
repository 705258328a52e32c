// One callee writes through a pointer, one writes a private variable, and one writes the output.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]
@kept: ptr<Private, f32> = Variable Private

fn @main(%x: f32) {
    %v: ptr<Function, f32> = Variable Function
    %a: f32 = FMul %x 1.0f32
    FunctionCall @fill %v %a
    %b: f32 = Load %v
    %c: f32 = FMul %b 1.0f32
    FunctionCall @keep %c
    FunctionCall @emit
    Return
}

fn @fill(%p: ptr<Function, f32>, %x: f32) {
    %r: f32 = FMul %x 1.0f32
    Store %p %r
    Return
}

fn @keep(%x: f32) {
    %r: f32 = FMul %x 1.0f32
    Store @kept %r
    Return
}

fn @emit() {
    %x: f32 = Load @kept
    %r: f32 = FMul %x 1.0f32
    Store @position %r
    Return
}
---
unchanged
