// The second store may never run.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    Store @out %x
    If %c { Return } else { Exit }
    Store @out %y
    Return
}
---
unchanged
