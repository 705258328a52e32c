// Its copies would be many, and each would keep its test.
passes: unroll-hinted

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i 256u32
        If %more { Exit } else { Exit ^loop }
        If %c { Store @out %i; Return } else { Exit }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
