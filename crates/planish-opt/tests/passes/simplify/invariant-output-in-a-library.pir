// Another module may give what an exported function returns to an invariant output.
passes: simplify

Capability Linkage
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]

fn @scale(%x: f32) -> f32 [LinkageAttributes "scale" Export] {
    %r: f32 = FMul %x 1.0f32
    ReturnValue %r
}
---
unchanged
