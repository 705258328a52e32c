// Workgroup variables that are blocks share their memory.
passes: memory

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@first: ptr<Workgroup, @Words> = Variable Workgroup
@overlay: ptr<Workgroup, @Words> = Variable Workgroup

fn @main(%x: u32, %y: u32) -> u32 {
    %p: ptr<Workgroup, u32> = AccessChain @first 0u32
    %q: ptr<Workgroup, u32> = AccessChain @overlay 0u32
    Store %p %x
    Store %q %y
    %r: u32 = Load %p
    ReturnValue %r
}
---
unchanged
