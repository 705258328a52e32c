// Two parameters that are exchanged are neither invariant nor equal.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) {
    Loop ^loop (%a: u32 = %x, %b: u32 = %y) {
        Store @out %a
        If %c { Exit } else { Exit ^loop }
        Next (%b, %a)
    }
    Return
}
---
unchanged
