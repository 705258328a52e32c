// Push constants are loaded once, where every use can see them.
passes: combine-loads, dce

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@push: ptr<PushConstant, @Words> = Variable PushConstant

fn @main(%c: bool) {
    If %c {
        %p: ptr<PushConstant, u32> = AccessChain @push 0u32
        %a: u32 = Load %p
        Store @out %a
        Exit
    } else {
        %q: ptr<PushConstant, u32> = AccessChain @push 1u32
        %b: u32 = Load %q
        Store @out %b
        Exit
    }
    Return
}
---
fn @main(%0: bool) {
    %1: @Words = Load @push
    If %0 {
        %2: u32 = CompositeExtract %1 0
        Store @out %2
        Exit
    } else {
        %3: u32 = CompositeExtract %1 1
        Store @out %3
        Exit
    }
    Return
}
