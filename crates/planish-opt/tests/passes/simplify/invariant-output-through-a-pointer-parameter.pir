// The callee cannot tell which output it writes.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]

fn @main(%x: f32) {
    FunctionCall @write @position %x
    Return
}

fn @write(%p: ptr<Output, f32>, %x: f32) {
    %r: f32 = FMul %x 1.0f32
    Store %p %r
    Return
}
---
unchanged
