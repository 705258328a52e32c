// The exits of a function stay as they are if a construct yields a pointer.
passes: nest-exits

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    Block ^body {
        %p: ptr<Workgroup, u32> = If %c { Exit ^body } else { Exit (@out) }
        Store %p 1u32
        Exit
    }
    Return
}
---
unchanged
