// This test lets the index equal the length.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    %i: u32 = BitwiseAnd %x 255u32
    %test: bool = ULessThanEqual %i %n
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
unchanged
