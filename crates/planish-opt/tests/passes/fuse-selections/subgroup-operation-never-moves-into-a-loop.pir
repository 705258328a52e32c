// Invocations that leave a loop on different trips run what follows together.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    %found: bool = Block ^search {
        Loop ^loop (%i: u32 = 0u32) {
            %more: bool = ULessThan %i %n
            If %more { Exit } else { Exit ^loop }
            %hit: bool = IEqual %i %x
            If %hit { Exit ^search (true) } else { Exit }
            %next: u32 = IAdd %i 1u32
            Next (%next)
        }
        Exit (false)
    }
    If %found {
        %first: bool = GroupNonUniformElect 3u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
