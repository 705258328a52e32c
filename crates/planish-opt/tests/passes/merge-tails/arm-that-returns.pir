// Only one arm reaches the end.
passes: merge-tails

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    If %c {
        Store @out %x
        Return
    } else {
        Store @out %y
        Exit
    }
    Return
}
---
unchanged
