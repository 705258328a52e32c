// Another module may read it.
passes: unread-shared

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup [LinkageAttributes "tile" Export]

fn @main(%i: u32) {
    %p: ptr<Workgroup, u32> = AccessChain @tile %i
    Store %p %i
    Return
}
---
unchanged
