// A loop with branches gets no larger budget for its hint, and keeps that for the driver.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %c: bool) {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i 8u32
        If %more { Exit } else { Exit ^loop }
        %sum: u32 = IAdd %x %i
        If %c { Store @out %sum; Exit } else { Exit }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
