// A vertex shader from WGSL returns its position.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]

fn @main(%x: f32) -> f32 {
    %r: f32 = FMul %x 1.0f32
    ReturnValue %r
}
---
unchanged
