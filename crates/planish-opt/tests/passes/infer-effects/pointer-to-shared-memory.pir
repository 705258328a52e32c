// Other invocations can see memory that is not a variable of the caller.
passes: infer-effects, promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    FunctionCall @set @out
    FunctionCall @set @other
    Return
}

fn @set(%p: ptr<Workgroup, u32>) {
    Store %p 1u32
    Return
}
---
unchanged
