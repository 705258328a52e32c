// What stands between goes above both, or below both if it needs a result of the first.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %a: u32 = If %c {
        Store @out 1u32
        Exit (%x)
    } else {
        Exit (%y)
    }
    %above: u32 = IMul %x %y
    %below: u32 = IAdd %a 1u32
    If %c {
        Store @other %above
        Exit
    } else {
        Exit
    }
    ReturnValue %below
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 = IMul %1 %2
    %4: u32 = If %0 {
        Store @out 1u32
        Store @other %3
        Exit (%1)
    } else {
        Exit (%2)
    }
    %5: u32 = IAdd %4 1u32
    ReturnValue %5
}
