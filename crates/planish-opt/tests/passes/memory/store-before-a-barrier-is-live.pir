// Another invocation may read it before it is overwritten.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) {
    Store @out %x
    ControlBarrier 2u32 2u32 264u32
    Store @out %y
    Return
}
---
unchanged
