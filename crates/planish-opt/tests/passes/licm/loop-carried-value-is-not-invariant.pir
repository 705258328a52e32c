// `t = acc + 1; acc = t` changes on every trip.
passes: licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    Loop ^loop (%acc: u32 = 0u32) {
        %t: u32 = IAdd %acc 1u32
        Store @out %t
        If %c { Exit } else { Exit ^loop }
        Next (%t)
    }
    Return
}
---
unchanged
