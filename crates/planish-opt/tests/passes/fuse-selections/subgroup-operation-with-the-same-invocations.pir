// Arms on one condition have the same invocations, so a subgroup operation may move between them.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%c: bool, %x: u32) {
    If %c {
        Store @state 1u32
        Exit
    } else {
        Exit
    }
    If %c {
        %s: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @out %s
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    If %0 {
        Store @state 1u32
        %2: u32 = GroupNonUniformIAdd 3u32 Reduce %1
        Store @out %2
        Exit
    } else {
        Exit
    }
    Return
}
