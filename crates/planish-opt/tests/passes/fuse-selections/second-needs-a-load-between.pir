// A load that needs the first stays between the two.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@table: ptr<Workgroup, array<u32, 4>> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    %a: u32 = If %c {
        Store @out 1u32
        Exit (%x)
    } else {
        Exit (%y)
    }
    %p: ptr<Workgroup, u32> = AccessChain @table %a
    %b: u32 = Load %p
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
