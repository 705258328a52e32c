// Another block may read the same memory.
passes: unread-shared

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 [Block] [member 0 Offset 0]
@tile: ptr<Workgroup, @Words> = Variable Workgroup

fn @main(%i: u32) {
    %p: ptr<Workgroup, u32> = AccessChain @tile 0u32
    Store %p %i
    Return
}
---
unchanged
