// The inner call writes the output, so the product that is passed round the cycle feeds it.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]

fn @main(%x: f32, %again: bool) {
    FunctionCall @write %x %again
    Return
}

fn @write(%x: f32, %again: bool) {
    Store @position %x
    If %again {
        FunctionCall @repeat %x
        Exit
    } else {
        Exit
    }
    Return
}

fn @repeat(%x: f32) {
    %r: f32 = FMul %x 1.0f32
    FunctionCall @write %r false
    Return
}
---
unchanged
