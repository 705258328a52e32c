// A long loop stays, with its hint for the driver.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i 100000u32
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
