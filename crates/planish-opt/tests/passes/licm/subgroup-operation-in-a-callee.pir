// A call depends on the active invocations if its callee does.
passes: infer-effects, licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %s: u32 = FunctionCall @sum %x
        Store @out %s
        If %c { Exit ^loop } else { Exit }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}

fn @sum(%a: u32) -> u32 {
    %s: u32 = GroupNonUniformIAdd 3u32 Reduce %a
    ReturnValue %s
}
---
unchanged
