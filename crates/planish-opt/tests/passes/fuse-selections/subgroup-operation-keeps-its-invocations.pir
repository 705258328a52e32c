// Invocations meet at the end of the block before the subgroup operation runs.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool, %x: u32) {
    %ok: bool = Block ^check {
        If %c {
            If %d { Exit ^check (true) } else { Exit }
            Exit
        } else {
            Exit
        }
        Exit (false)
    }
    If %ok {
        %s: u32 = GroupNonUniformIAdd 3u32 Reduce %x
        Store @out %s
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
