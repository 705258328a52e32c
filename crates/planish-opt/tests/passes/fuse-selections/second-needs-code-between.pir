// Code that needs the first, and that the second needs, is repeated at each exit.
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
fn @main(%0: bool, %1: u32, %2: u32) {
    %3: u32 = If %0 {
        Store @out 1u32
        %4: u32 = IAdd %1 1u32
        Store @other %4
        Exit (%1)
    } else {
        %5: u32 = IAdd %2 1u32
        Exit (%2)
    }
    %6: u32 = IAdd %3 1u32
    Return
}
