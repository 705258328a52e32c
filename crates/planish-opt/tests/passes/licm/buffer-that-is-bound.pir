// A member of a buffer that has been read already is in bounds.
passes: licm

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@uniform: ptr<Uniform, @Words> = Variable Uniform [DescriptorSet 0] [Binding 5]

fn @main() {
    %q: ptr<Uniform, u32> = AccessChain @uniform 1u32
    %count: u32 = Load %q
    %p: ptr<Uniform, u32> = AccessChain @uniform 0u32
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %count
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %p
        Store @out %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main() {
    %0: ptr<Uniform, u32> = AccessChain @uniform 1u32
    %1: u32 = Load %0
    %2: ptr<Uniform, u32> = AccessChain @uniform 0u32
    %3: u32 = Load %2
    Loop ^1 (%4: u32 = 0u32) {
        %5: bool = ULessThan %4 %1
        If %5 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %3
        %6: u32 = IAdd %4 1u32
        Next (%6)
    }
    Return
}
