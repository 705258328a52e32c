// A comparison of relaxed precision may see only the low bits.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) {
    %small: bool = ULessThan %x 4u32 [RelaxedPrecision]
    If %small {
        %a: u32 = BitwiseAnd %x 3u32
        Store @out %a
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
