// `c && d` as two branches: the second moves whole to the exit that leaves it open.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%c: bool) {
    %both: bool = If %c {
        %a: u32 = Load @out
        %t: bool = IEqual %a 0u32
        Exit (%t)
    } else {
        Exit (false)
    }
    If %both {
        Store @state 1u32
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool) {
    %1: bool = If %0 {
        %2: u32 = Load @out
        %3: bool = IEqual %2 0u32
        If %3 {
            Store @state 1u32
            Exit
        } else {
            Exit
        }
        Exit (%3)
    } else {
        Exit (false)
    }
    Return
}
