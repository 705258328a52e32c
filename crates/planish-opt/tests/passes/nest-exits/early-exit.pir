// An early exit becomes an `else`.
passes: nest-exits

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %r: u32 = Block ^body {
        If %c {
            Store @out 1u32
            Exit ^body (%x)
        } else {
            Exit
        }
        Store @other 2u32
        Exit (%y)
    }
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 = If %0 {
        Store @out 1u32
        Exit (%1)
    } else {
        Store @other 2u32
        Exit (%2)
    }
    ReturnValue %3
}
