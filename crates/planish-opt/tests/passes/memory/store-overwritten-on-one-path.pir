// The second store runs only in a branch.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    Store @out %x
    If %c {
        Store @out %y
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
