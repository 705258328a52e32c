// Volatile stores stay where they are.
passes: merge-tails

EntryPoint GLCompute @main "main"
@flag: ptr<Workgroup, u32> = Variable Workgroup [Volatile]

fn @main(%c: bool, %x: u32, %y: u32) {
    If %c {
        Store @flag %x
        Exit
    } else {
        Store @flag %y
        Exit
    }
    Return
}
---
unchanged
