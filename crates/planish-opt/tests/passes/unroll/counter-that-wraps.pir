// The counter wraps to 1 in place of passing the limit, so there are more than two trips.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0xfffffffb_u32) {
        %more: bool = ULessThan %i 0xffffffff_u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 3u32
        Next (%next)
    }
    Return
}
---
unchanged
