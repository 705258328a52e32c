// The amounts differ, or the shift back brings in the sign.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %a: u32 = ShiftLeftLogical %x 8u32
    %b: u32 = ShiftRightLogical %a 4u32
    Store @out %b
    %c: u32 = ShiftRightArithmetic %a 8u32
    Store @out %c
    Return
}
---
unchanged
