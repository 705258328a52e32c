// Its default is not its value.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@size: u32 = SpecConstant 2u32 [SpecId 0]

fn @main() {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i @size
        If %more { Exit } else { Exit ^loop }
        Store @out %i
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
