// Another invocation may write before the barrier.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32) -> u32 {
    Store @out %x
    ControlBarrier 2u32 2u32 264u32
    %r: u32 = Load @out
    ReturnValue %r
}
---
unchanged
