// One arm does not see the other's store or load.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%c: bool, %x: u32) {
    If %c {
        Store @out %x
        %a: u32 = Load @other
        Store @state %a
        Exit
    } else {
        %b: u32 = Load @out
        %e: u32 = Load @other
        %s: u32 = IAdd %b %e
        Store @state %s
        Exit
    }
    Return
}
---
unchanged
