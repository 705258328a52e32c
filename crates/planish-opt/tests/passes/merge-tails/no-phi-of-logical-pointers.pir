// The stores differ in their pointers.
passes: merge-tails

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    If %c {
        Store @out %x
        Exit
    } else {
        Store @other %x
        Exit
    }
    Return
}
---
unchanged
