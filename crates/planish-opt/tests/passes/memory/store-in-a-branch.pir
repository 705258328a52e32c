// After the branch, either store may be the last.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    Store @out %x
    If %c {
        Store @out %y
        Exit
    } else {
        Exit
    }
    %r: u32 = Load @out
    ReturnValue %r
}
---
unchanged
