// `x * 1` flushes a denormal.
passes: simplify

EntryPoint GLCompute @main "main"
ExecutionMode @main DenormFlushToZero 32

fn @main(%f: f32) -> f32 {
    %r: f32 = FMul %f 1.0f32
    ReturnValue %r
}
---
unchanged
