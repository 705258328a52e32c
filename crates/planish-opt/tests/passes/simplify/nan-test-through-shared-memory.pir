// Another invocation tests the product.
passes: simplify

EntryPoint GLCompute @main "main"
@shared: ptr<Workgroup, array<f32, 64>> = Variable Workgroup

fn @main(%f: f32, %i: u32, %j: u32) -> bool {
    %a: f32 = FMul %f 0.0f32
    %p: ptr<Workgroup, f32> = AccessChain @shared %i
    Store %p %a
    ControlBarrier 2u32 2u32 264u32
    %q: ptr<Workgroup, f32> = AccessChain @shared %j
    %b: f32 = Load %q
    %r: bool = IsNan %b
    ReturnValue %r
}
---
unchanged
