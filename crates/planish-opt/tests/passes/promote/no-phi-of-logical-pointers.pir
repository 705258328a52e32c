// A variable that holds a logical pointer would become a phi.
passes: promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    %local: ptr<Function, ptr<Workgroup, u32>> = Variable Function
    If %c {
        Store %local @out
        Exit
    } else {
        Exit
    }
    %p: ptr<Workgroup, u32> = Load %local
    Store %p 1u32
    Return
}
---
unchanged
