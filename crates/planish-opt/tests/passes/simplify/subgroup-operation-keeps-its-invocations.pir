// The sum in the branch has fewer invocations than the one before it.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    %a: u32 = GroupNonUniformIAdd 3u32 Reduce %x
    Store @out %a
    If %c {
        %b: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @other %b
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
