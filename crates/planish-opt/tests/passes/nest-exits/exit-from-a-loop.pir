// An exit from a loop that ends the block leaves the loop instead.
passes: nest-exits

EntryPoint GLCompute @main "main"

fn @main(%x: u32, %y: u32, %n: u32) -> u32 {
    %r: u32 = Block ^body {
        Loop ^loop (%i: u32 = 0u32) {
            %more: bool = ULessThan %i %n
            If %more { Exit } else { Exit ^loop }
            %hit: bool = IEqual %i %x
            If %hit { Exit ^body (%i) } else { Exit }
            %next: u32 = IAdd %i 1u32
            Next (%next)
        }
        Exit (%y)
    }
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32, %2: u32) -> u32 {
    %3: u32 = Loop ^1 (%4: u32 = 0u32) {
        %5: bool = ULessThan %4 %2
        If %5 {
            Exit
        } else {
            Exit ^1 (%1)
        }
        %6: bool = IEqual %4 %0
        If %6 {
            Exit ^1 (%4)
        } else {
            Exit
        }
        %7: u32 = IAdd %4 1u32
        Next (%7)
    }
    ReturnValue %3
}
