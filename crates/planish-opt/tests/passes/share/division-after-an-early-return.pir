// One arm may return before it divides.
passes: share

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool, %x: u32, %y: u32) {
    If %c {
        If %d { Return } else { Exit }
        %a: u32 = UDiv %x %y
        Store @out %a
        Exit
    } else {
        %b: u32 = UDiv %x %y
        Store @other %b
        Exit
    }
    Return
}
---
unchanged
