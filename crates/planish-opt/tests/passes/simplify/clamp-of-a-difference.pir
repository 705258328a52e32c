// A difference that was tested cannot wrap, as in a prefix sum.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    %i: u32 = BitwiseAnd %x 255u32
    %test: bool = UGreaterThanEqual %i %n
    If %test {
        %before: u32 = ISub %i %n
        %index: u32 = UMin %before 255u32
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
    %3: bool = UGreaterThanEqual %2 %1
    If %3 {
        %4: u32 = ISub %2 %1
        Store @out %4
        Exit
    } else {
        Exit
    }
    Return
}
