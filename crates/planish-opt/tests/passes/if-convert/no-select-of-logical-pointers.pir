// A select of pointers needs a capability that the phi may not have needed.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    %p: ptr<Workgroup, u32> = If %c { Exit (@out) } else { Exit (@other) }
    Store %p 1u32
    Return
}
---
unchanged
