// A value from one arm cannot be used in the other.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    If %c {
        %a: u32 = IMul %x %y
        Store @out %a
        Exit
    } else {
        %b: u32 = IMul %x %y
        Store @other %b
        Exit
    }
    Return
}
---
unchanged
