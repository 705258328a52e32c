// A store in a callee changes what the loop reads.
passes: infer-effects, licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load @state
        Store @out %a
        FunctionCall @set %i
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}

fn @set(%a: u32) {
    Store @state %a
    Return
}
---
unchanged
