// A counter that is set to a constant which passes the test never reaches its limit.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 2u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        Next (1u32)
    }
    Return
}
---
unchanged
