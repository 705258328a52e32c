// The exit skips code that a `break` would run.
passes: nest-exits

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %n: u32) {
    Block ^body {
        Loop ^loop (%i: u32 = 0u32) {
            %more: bool = ULessThan %i %n
            If %more { Exit } else { Exit ^loop }
            If %c { Exit ^body } else { Exit }
            %next: u32 = IAdd %i 1u32
            Next (%next)
        }
        Store @out 1u32
        Exit
    }
    Return
}
---
unchanged
