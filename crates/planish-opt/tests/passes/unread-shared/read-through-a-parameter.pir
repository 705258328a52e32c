// The load does not name the variable.
passes: unread-shared

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main(%i: u32) {
    %p: ptr<Workgroup, u32> = AccessChain @tile %i
    Store %p %i
    %x: u32 = FunctionCall @get %p
    Return
}

fn @get(%p: ptr<Workgroup, u32>) -> u32 {
    %x: u32 = Load %p
    ReturnValue %x
}
---
unchanged
