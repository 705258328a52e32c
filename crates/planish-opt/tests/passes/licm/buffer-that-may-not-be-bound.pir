// A buffer that is read only in a loop which makes no trip needs no descriptor.
passes: licm

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@uniform: ptr<Uniform, @Words> = Variable Uniform [DescriptorSet 0] [Binding 5]

fn @main(%n: u32) {
    %p: ptr<Uniform, u32> = AccessChain @uniform 0u32
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %p
        Store @out %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
