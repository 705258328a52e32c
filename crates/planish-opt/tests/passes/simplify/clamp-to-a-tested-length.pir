// An index below a length is at most the last one.
passes: simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    %i: u32 = BitwiseAnd %x 255u32
    %test: bool = ULessThan %i %n
    If %test {
        %last: u32 = ISub %n 1u32
        %index: u32 = UMin %i %last
        Store @out %index
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: u32, %1: u32) {
    %2: u32 = BitwiseAnd %0 255u32
    %3: bool = ULessThan %2 %1
    If %3 {
        Store @out %2
        Exit
    } else {
        Exit
    }
    Return
}
