// A case may be entered from the one before.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main(%x: u32, %y: u32, %n: u32) {
    Store @out %x
    Switch %n {
        Case 1 {
            Store @out %y
            Fallthrough
        }
        Case default {
            %a: u32 = Load @out
            Store @state %a
            Exit
        }
    }
    Return
}
---
unchanged
