// Each pointer parameter is read, written or escapes.
passes: infer-effects

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main(%x: u32) {
    %a: ptr<Workgroup, u32> = AccessChain @tile %x
    FunctionCall @copy %a %a %a
    Return
}

fn @copy(%from: ptr<Workgroup, u32>, %to: ptr<Workgroup, u32>, %counter: ptr<Workgroup, u32>) {
    %a: u32 = Load %from
    Store %to %a
    %b: u32 = AtomicIIncrement %counter 2u32 0u32
    Return
}
---
fn @main(%0: u32) {
    %1: ptr<Workgroup, u32> = AccessChain @tile %0
    FunctionCall @copy %1 %1 %1
    Return
}

fn @copy(%0: ptr<Workgroup, u32>, %1: ptr<Workgroup, u32>, %2: ptr<Workgroup, u32>) [summary hazards(ordered|traps|convergent|unique) reads(workgroup|buffer|output|other) writes(workgroup|buffer|output|other) params(read, written, read|written|escaped)] {
    %3: u32 = Load %0
    Store %1 %3
    %4: u32 = AtomicIIncrement %2 2u32 0u32
    Return
}
