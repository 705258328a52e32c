// A signed test lets a negative number be subtracted.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    %i: u32 = BitwiseAnd %x 255u32
    %test: bool = SGreaterThanEqual %i %n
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
unchanged
