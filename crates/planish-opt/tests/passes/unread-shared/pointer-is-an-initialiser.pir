// Another variable starts as a pointer to it.
passes: unread-shared

EntryPoint GLCompute @main "main"
Capability VariablePointers
@word: ptr<Workgroup, u32> = Variable Workgroup
@kept: ptr<Private, ptr<Workgroup, u32>> = Variable Private @word

fn @main(%i: u32) {
    Store @word %i
    Return
}
---
unchanged
