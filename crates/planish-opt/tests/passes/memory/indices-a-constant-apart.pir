// `i + j` and `i + (j + 1)` are different elements, so the first store reaches the load.
passes: memory

EntryPoint GLCompute @main "main"
@shared: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main(%i: u32, %j: u32) -> u32 {
    %first: u32 = IAdd %i %j
    %k: u32 = IAdd %j 1u32
    %second: u32 = IAdd %i %k
    %p: ptr<Workgroup, u32> = AccessChain @shared %first
    %q: ptr<Workgroup, u32> = AccessChain @shared %second
    Store %p 1u32
    Store %q 2u32
    %r: u32 = Load %p
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    %2: u32 = IAdd %0 %1
    %3: u32 = IAdd %1 1u32
    %4: u32 = IAdd %0 %3
    %5: ptr<Workgroup, u32> = AccessChain @shared %2
    %6: ptr<Workgroup, u32> = AccessChain @shared %4
    Store %5 1u32
    Store %6 2u32
    ReturnValue 1u32
}
