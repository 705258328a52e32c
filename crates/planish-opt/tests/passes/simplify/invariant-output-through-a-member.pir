// The decoration is on a member of a block, in an array.
passes: simplify

EntryPoint TessellationControl @main "main"
@Vertex = TypeStruct f32 [Block] [member 0 Invariant]
@out: ptr<Output, array<@Vertex, 3>> = Variable Output

fn @main(%x: f32, %i: u32) {
    %a: f32 = FMul %x 1.0f32
    %p: ptr<Output, f32> = AccessChain @out %i 0u32
    Store %p %a
    Return
}
---
unchanged
