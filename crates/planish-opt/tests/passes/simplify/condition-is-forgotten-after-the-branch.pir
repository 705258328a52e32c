// What a branch knows ends with it.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) -> u32 {
    %small: bool = ULessThan %x 4u32
    If %small {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    %r: u32 = BitwiseAnd %x 3u32
    ReturnValue %r
}
---
unchanged
