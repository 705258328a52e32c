// The stores go from every function, and those to a variable that is read stay.
passes: unread-shared

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup
@flag: ptr<Workgroup, u32> = Variable Workgroup
@count: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%i: u32) {
    %p: ptr<Workgroup, u32> = AccessChain @tile %i
    Store %p %i
    Store @flag %i
    Store @count %i
    %old: u32 = AtomicIAdd @count 2u32 0u32 %i
    %x: u32 = Load @flag
    FunctionCall @clear
    Return
}

fn @clear() {
    %p: ptr<Workgroup, u32> = AccessChain @tile 0u32
    Store %p 0u32
    Return
}
---
fn @main(%0: u32) {
    %1: ptr<Workgroup, u32> = AccessChain @tile %0
    Store @flag %0
    Store @count %0
    %2: u32 = AtomicIAdd @count 2u32 0u32 %0
    %3: u32 = Load @flag
    FunctionCall @clear
    Return
}

fn @clear() {
    %0: ptr<Workgroup, u32> = AccessChain @tile 0u32
    Return
}
