// An access with operands of the memory model stays.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %y: u32) -> u32 {
    Store @out %x MakePointerAvailable|NonPrivatePointer 2u32
    Store @out %y
    %r: u32 = Load @out MakePointerVisible|NonPrivatePointer 2u32
    ReturnValue %r
}
---
unchanged
