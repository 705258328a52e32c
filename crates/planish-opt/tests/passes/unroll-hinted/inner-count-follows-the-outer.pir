// The inner loop has a constant trip count only in each copy of the outer.
passes: unroll-hinted, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main() {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i 3u32
        If %more { Exit } else { Exit ^loop }
        Loop ^inner (%j: u32 = 0u32) Unroll {
            %under: bool = ULessThan %j %i
            If %under { Exit } else { Exit ^inner }
            Store @out %j
            %step: u32 = IAdd %j 1u32
            Next (%step)
        }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main() {
    Block {
        Store @out 0u32
        Exit
    }
    Block {
        Store @out 0u32
        Store @out 1u32
        Exit
    }
    Return
}
