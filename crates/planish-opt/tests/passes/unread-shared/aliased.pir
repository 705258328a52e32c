// Another variable may have the same memory.
passes: unread-shared

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup [Aliased]

fn @main(%i: u32) {
    %p: ptr<Workgroup, u32> = AccessChain @tile %i
    Store %p %i
    Return
}
---
unchanged
