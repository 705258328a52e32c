// It would run once for each trip on which some invocation leaves.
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
        Store @out 0u32
        Store @out 1u32
        Store @out 2u32
        Store @out 3u32
        Store @out 4u32
        Store @out 5u32
        Store @out 6u32
        Store @out 7u32
        Store @out 8u32
        Store @out 9u32
        Store @out 10u32
        Store @out 11u32
        Store @out 12u32
        Store @out 13u32
        Store @out 14u32
        Store @out 15u32
        Store @out 16u32
        Store @out 17u32
        Store @out 18u32
        Store @out 19u32
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
