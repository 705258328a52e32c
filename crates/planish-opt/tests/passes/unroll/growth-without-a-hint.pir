// The loop of `hinted-straight-line-code` would grow too much without its hint.
passes: unroll

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %c: bool) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 8u32
        If %more { Exit } else { Exit ^loop }
        %sum: u32 = IAdd %x %i
        %product: u32 = IMul %sum %x
        Store @out %product
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
