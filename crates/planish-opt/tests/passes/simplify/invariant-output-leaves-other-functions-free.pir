// Of two callees, only one feeds the invariant output.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]
@colour: ptr<Output, f32> = Variable Output [Location 1]

fn @main(%x: f32) {
    %a: f32 = FunctionCall @place %x
    Store @position %a
    %b: f32 = FunctionCall @shade %x
    Store @colour %b
    Return
}

fn @place(%x: f32) -> f32 {
    %r: f32 = FMul %x 1.0f32
    ReturnValue %r
}

fn @shade(%x: f32) -> f32 {
    %r: f32 = FMul %x 1.0f32
    ReturnValue %r
}
---
fn @main(%0: f32) {
    %1: f32 = FunctionCall @place %0
    Store @position %1
    %2: f32 = FunctionCall @shade %0
    Store @colour %2
    Return
}

fn @place(%0: f32) -> f32 {
    %1: f32 = FMul %0 1.0f32
    ReturnValue %1
}

fn @shade(%0: f32) -> f32 {
    ReturnValue %0
}
