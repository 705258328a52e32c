// Conditions decide whether the output is written, and how often a loop adds to it.
passes: simplify

EntryPoint Vertex @main "main"
@position: ptr<Output, f32> = Variable Output [Location 0] [Invariant]

fn @main(%x: f32, %y: f32) {
    %a: f32 = FMul %x 1.0f32
    %skips: bool = FOrdLessThan %a 2.0f32
    If %skips {
        Return
    } else {
        Exit
    }
    %sum: f32 = Loop ^sum (%partial: f32 = 0.0f32, %weight: f32 = %y) {
        %smaller: f32 = FAdd %weight -1.0f32
        %tested: f32 = FAdd %smaller 0.0f32
        %ends: bool = FOrdLessThan %tested 2.0f32
        If %ends {
            Exit ^sum (%partial)
        } else {
            Exit
        }
        %more: f32 = FAdd %partial 3.0f32
        Next (%more, %smaller)
    }
    Store @position %sum
    Return
}
---
unchanged
