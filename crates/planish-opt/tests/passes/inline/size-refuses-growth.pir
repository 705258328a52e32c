// For size, a function stays if its copies would be larger.
passes: inline
goal: size

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main() {
    FunctionCall @fill 0u32
    FunctionCall @fill 1u32
    FunctionCall @fill 2u32
    FunctionCall @fill 3u32
    FunctionCall @fill 4u32
    FunctionCall @fill 5u32
    Return
}

fn @fill(%a: u32) {
    %p0: ptr<Workgroup, u32> = AccessChain @tile 0u32
    Store %p0 %a
    %p1: ptr<Workgroup, u32> = AccessChain @tile 1u32
    Store %p1 %a
    %p2: ptr<Workgroup, u32> = AccessChain @tile 2u32
    Store %p2 %a
    %p3: ptr<Workgroup, u32> = AccessChain @tile 3u32
    Store %p3 %a
    Return
}
---
unchanged
