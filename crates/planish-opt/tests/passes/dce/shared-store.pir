// Other invocations may read workgroup memory, so a store that nothing here reads stays.
passes: dce

EntryPoint GLCompute @main "main" @out
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Store @out 1u32
    Return
}
---
unchanged
