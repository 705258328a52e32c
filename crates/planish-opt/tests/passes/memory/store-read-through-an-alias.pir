// A load that may alias keeps the first store.
passes: memory

EntryPoint GLCompute @main "main"
@tile: ptr<Workgroup, array<u32, 64>> = Variable Workgroup

fn @main(%x: u32, %n: u32) -> u32 {
    %p: ptr<Workgroup, u32> = AccessChain @tile %x
    %q: ptr<Workgroup, u32> = AccessChain @tile %n
    Store %p 1u32
    %r: u32 = Load %q
    Store %p 2u32
    ReturnValue %r
}
---
unchanged
