// Operations of different precision are not equal.
passes: share

EntryPoint GLCompute @main "main"
@real: ptr<Workgroup, f32> = Variable Workgroup

fn @main(%c: bool, %f: f32, %g: f32) {
    If %c {
        %a: f32 = FMul %f %g [RelaxedPrecision]
        Store @real %a
        Exit
    } else {
        %b: f32 = FMul %f %g
        Store @real %b
        Exit
    }
    Return
}
---
unchanged
