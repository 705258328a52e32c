// Bits that a shift has cleared fold a mask and a branch.
passes: simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) -> u32 {
    %a: u32 = ShiftLeftLogical %x 4u32
    %b: u32 = BitwiseAnd %a 15u32
    %odd: bool = INotEqual %b 0u32
    If %odd {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    ReturnValue %a
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = ShiftLeftLogical %0 4u32
    ReturnValue %1
}
