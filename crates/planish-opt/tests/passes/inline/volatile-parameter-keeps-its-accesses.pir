// Only the parameter says that the accesses are volatile.
passes: inline, memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    FunctionCall @signal @out
    Return
}

fn @signal(%p: ptr<Workgroup, u32> [Volatile]) {
    Store %p 1u32
    Store %p 2u32
    Return
}
---
unchanged
