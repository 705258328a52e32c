// Its default is not its value.
passes: unroll-hinted

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@count: u32 = SpecConstant 3 [SpecId 0]

fn @main(%c: bool) {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i @count
        If %more { Exit } else { Exit ^loop }
        If %c { Store @out %i; Exit } else { Exit }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
