// What may be speculated is computed once for two branches, even if neither is certain.
passes: share

EntryPoint GLCompute @main "main"
@Words = TypeStruct u32 u32 [Block] [member 0 Offset 0] [member 1 Offset 4]
@out: ptr<Workgroup, u32> = Variable Workgroup
@other: ptr<Workgroup, u32> = Variable Workgroup
@push: ptr<PushConstant, @Words> = Variable PushConstant

fn @main(%c: bool, %d: bool) {
    If %c {
        %p: ptr<PushConstant, u32> = AccessChain @push 0u32
        %a: u32 = Load %p
        Store @out %a
        Exit
    } else {
        Exit
    }
    If %d {
        %q: ptr<PushConstant, u32> = AccessChain @push 0u32
        %b: u32 = Load %q
        Store @other %b
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: bool) {
    %2: ptr<PushConstant, u32> = AccessChain @push 0u32
    %3: u32 = Load %2
    If %0 {
        Store @out %3
        Exit
    } else {
        Exit
    }
    If %1 {
        Store @other %3
        Exit
    } else {
        Exit
    }
    Return
}
