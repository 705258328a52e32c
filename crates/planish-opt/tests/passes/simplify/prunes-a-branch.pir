// A known condition leaves only its arm.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) -> u32 {
    %r: u32 = If false {
        Store @out 1u32
        Exit (%x)
    } else {
        Store @out 2u32
        Exit (%y)
    }
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    Store @out 2u32
    ReturnValue %1
}
