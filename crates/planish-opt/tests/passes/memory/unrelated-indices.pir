// Two run-time indices may be equal.
passes: memory

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main(%x: u32, %y: u32, %n: u32) -> u32 {
    %p: ptr<Workgroup, u32> = AccessChain @tile %x
    %q: ptr<Workgroup, u32> = AccessChain @tile %n
    Store %p %x
    Store %q %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
