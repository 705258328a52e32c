// Each arm sums over its own invocations.
passes: share

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    If %c {
        %a: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @out %a
        Exit
    } else {
        %b: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @other %b
        Exit
    }
    Return
}
---
unchanged
