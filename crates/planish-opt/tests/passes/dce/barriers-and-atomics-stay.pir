// Barriers and atomics are effects, with or without a result.
passes: dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    ControlBarrier 2u32 2u32 264u32
    %a: u32 = AtomicIAdd @out 2u32 0u32 1u32
    Return
}
---
unchanged
