// A division cannot rise above a branch that may return first.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool, %x: u32, %y: u32) {
    If %c {
        If %d { Return } else { Exit }
        Exit
    } else {
        Exit
    }
    %q: u32 = UDiv %x %y
    If %c {
        Store @other %q
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
