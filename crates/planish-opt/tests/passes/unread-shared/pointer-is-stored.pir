// A pointer that is stored may be loaded and read through.
passes: unread-shared

EntryPoint GLCompute @main "main"
Capability VariablePointers
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup
@kept: ptr<Private, ptr<Workgroup, u32>> = Variable Private

fn @main(%i: u32) {
    %p: ptr<Workgroup, u32> = AccessChain @tile %i
    Store %p %i
    Store @kept %p
    Return
}
---
unchanged
