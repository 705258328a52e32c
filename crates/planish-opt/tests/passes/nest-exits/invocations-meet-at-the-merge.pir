// The subgroup operation is reached from both arms, whose invocations meet before it.
passes: nest-exits

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool, %x: u32) {
    Block ^body {
        If %c {
            If %d { Exit ^body } else { Exit }
            Exit
        } else {
            Exit
        }
        %s: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @out %s
        Exit
    }
    Return
}
---
unchanged
