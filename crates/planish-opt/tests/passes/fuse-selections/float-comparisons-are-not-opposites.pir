// With a NaN, neither `<` nor `>=` holds.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%f: f32, %g: f32) {
    %less: bool = FOrdLessThan %f %g
    If %less {
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    %rest: bool = FOrdGreaterThanEqual %f %g
    If %rest {
        Store @other 2u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
