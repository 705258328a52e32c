// A default for one type takes the flags from every other.
passes: simplify

Capability Float64
EntryPoint GLCompute @main "main"
ExecutionModeId @main FPFastMathDefault f64 0u32

fn @main(%f: f32) -> f32 {
    %r: f32 = FAdd %f 0.0f32
    ReturnValue %r
}
---
unchanged
