// Volatile accesses are neither merged nor forwarded.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@flag: ptr<Workgroup, u32> = Variable Workgroup [Volatile]

fn @main(%x: u32, %y: u32) -> u32 {
    Store @flag %x
    Store @flag %y
    %a: u32 = Load @flag
    Store @out %a Volatile
    %r: u32 = Load @out Volatile
    ReturnValue %r
}
---
unchanged
