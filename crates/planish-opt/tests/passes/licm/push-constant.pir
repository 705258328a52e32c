// A push constant is always there.
passes: licm

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@push: ptr<PushConstant, @Words> = Variable PushConstant

fn @main(%n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %p: ptr<PushConstant, u32> = AccessChain @push 1u32
        %a: u32 = Load %p
        Store @out %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: u32) {
    %1: ptr<PushConstant, u32> = AccessChain @push 1u32
    %2: u32 = Load %1
    Loop ^1 (%3: u32 = 0u32) {
        %4: bool = ULessThan %3 %0
        If %4 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %2
        %5: u32 = IAdd %3 1u32
        Next (%5)
    }
    Return
}
