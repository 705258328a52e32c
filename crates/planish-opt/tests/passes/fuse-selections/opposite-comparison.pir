// An integer comparison decides its opposite.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) {
    %less: bool = ULessThan %x %y
    If %less {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    %rest: bool = UGreaterThanEqual %x %y
    If %rest {
        Store @other 2u32
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: u32, %1: u32) {
    %2: bool = ULessThan %0 %1
    %3: bool = UGreaterThanEqual %0 %1
    If %2 {
        Store @out 1u32
        Exit
    } else {
        Store @other 2u32
        Exit
    }
    Return
}
