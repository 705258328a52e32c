// Even plain arithmetic on a cooperative matrix is collective.
passes: licm

EntryPoint GLCompute @main "main"
@Matrix = TypeCooperativeMatrixKHR f32 3u32 16u32 16u32 2u32
@matrix: ptr<Private, @Matrix> = Variable Private

fn @main() {
    %m: @Matrix = Load @matrix
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: @Matrix = FNegate %m
        Store @matrix %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
