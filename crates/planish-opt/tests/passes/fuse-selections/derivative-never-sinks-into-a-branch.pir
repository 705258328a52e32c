// A derivative between two selections needs all the invocations that reach it.
passes: fuse-selections

EntryPoint Fragment @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@real: ptr<Workgroup, f32> = Variable Workgroup

fn @main(%c: bool, %f: f32) {
    If %c {
        Store @out 1u32
        Exit
    } else {
        Store @out 2u32
        Exit
    }
    %slope: f32 = DPdx %f
    If %c {
        Store @real %slope
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
