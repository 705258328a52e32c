// The flag that a search loop yields is not tested again.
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
        Store @out 1u32
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: u32, %1: u32) {
    %2: bool = Block ^1 {
        Loop ^2 (%3: u32 = 0u32) {
            %4: bool = ULessThan %3 %1
            If %4 {
                Exit
            } else {
                Exit ^2
            }
            %5: bool = IEqual %3 %0
            If %5 {
                Store @out 1u32
                Exit ^1 (true)
            } else {
                Exit
            }
            %6: u32 = IAdd %3 1u32
            Next (%6)
        }
        Exit (false)
    }
    Return
}
