// `DontUnroll` is obeyed.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) DontUnroll {
        %more: bool = ULessThan %i 2u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
