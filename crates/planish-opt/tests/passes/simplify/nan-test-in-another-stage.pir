// The fragment shader tests what the vertex shader writes.
passes: simplify

EntryPoint Vertex @vertex "vertex"
EntryPoint Fragment @fragment "fragment"
@out: ptr<Output, f32> = Variable Output [Location 0]
@in: ptr<Input, f32> = Variable Input [Location 0]

fn @vertex(%f: f32) {
    %a: f32 = FMul %f 0.0f32
    Store @out %a
    Return
}

fn @fragment() -> bool {
    %a: f32 = Load @in
    %r: bool = IsNan %a
    ReturnValue %r
}
---
unchanged
