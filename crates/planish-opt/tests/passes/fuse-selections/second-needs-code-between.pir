// Code that needs the first, and that the second needs, keeps them apart.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    %a: u32 = If %c {
        Store @out 1u32
        Exit (%x)
    } else {
        Exit (%y)
    }
    %b: u32 = IAdd %a 1u32
    If %c {
        Store @other %b
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
