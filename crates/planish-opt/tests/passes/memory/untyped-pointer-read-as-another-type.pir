// The load has another type than the value that was stored.
passes: memory

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@Untyped = TypeUntypedPointerKHR Workgroup
@real: ptr<Workgroup, f32> = Variable Workgroup
@bytes: @Untyped = UntypedVariableKHR Workgroup u32

fn @main(%x: u32) {
    Store @bytes %x
    %y: f32 = Load @bytes
    Store @real %y
    Return
}
---
unchanged
