// The same through a variable: the load comes before the store, but sees it.
passes: licm

EntryPoint GLCompute @main "main"

fn @main(%n: u32) {
    %acc: ptr<Function, u32> = Variable Function
    Store %acc 0u32
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = Load %acc
        %t: u32 = IAdd %a 1u32
        Store %acc %t
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
