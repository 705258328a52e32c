// A store runs only when its branch is taken.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    If %c {
        Store @out %x
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
