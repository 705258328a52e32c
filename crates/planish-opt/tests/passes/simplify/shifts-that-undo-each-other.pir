// A shift and its opposite are a mask, and a complement plus one is a negation.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %a: u32 = ShiftLeftLogical %x 8u32
    %b: u32 = ShiftRightLogical %a 8u32
    Store @out %b
    %n: u32 = Not %x
    %m: u32 = IAdd %n 1u32
    Store @out %m
    Return
}
---
fn @main(%0: u32) {
    %1: u32 = ShiftLeftLogical %0 8u32
    %2: u32 = BitwiseAnd %0 0xffffff_u32
    Store @out %2
    %3: u32 = Not %0
    %4: u32 = SNegate %0
    Store @out %4
    Return
}
