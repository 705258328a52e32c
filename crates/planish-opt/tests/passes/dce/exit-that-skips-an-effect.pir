// A branch with no code is live if it decides whether an effect runs.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    Block ^skip {
        If %c { Exit ^skip } else { Exit }
        Store @out 1u32
        Exit
    }
    Return
}
---
unchanged
