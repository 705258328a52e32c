// A derivative stays where it is.
passes: share

EntryPoint Fragment @main "main"
@real: ptr<Workgroup, f32> = Variable Workgroup

fn @main(%c: bool, %f: f32) {
    If %c {
        %a: f32 = DPdx %f
        Store @real %a
        Exit
    } else {
        %b: f32 = DPdx %f
        Store @real %b
        Exit
    }
    Return
}
---
unchanged
