// Two exits lead to one arm, which has code.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool) {
    %ok: bool = Block ^check {
        If %c { Exit ^check (true) } else { Exit }
        If %d { Exit ^check (false) } else { Exit }
        Exit (true)
    }
    If %ok {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
