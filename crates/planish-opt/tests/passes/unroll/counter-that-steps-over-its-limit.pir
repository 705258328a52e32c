// The counter never equals the limit.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = INotEqual %i 3u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 2u32
        Next (%next)
    }
    Return
}
---
unchanged
