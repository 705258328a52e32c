// The index is not poison, but its mask lets it reach one past the last element.
passes: licm

EntryPoint GLCompute @main "main"
@index: ptr<Input, u32> = Variable Input [BuiltIn LocalInvocationIndex]
@tile: ptr<Workgroup, array<u32, 3>> = Variable Workgroup

fn @main(%fits: bool, %n: u32) {
    %lane: u32 = Load @index
    %j: u32 = BitwiseAnd %lane 3u32
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        If %fits {
            %p: ptr<Workgroup, u32> = AccessChain @tile %j
            Store %p %i
            Exit
        } else {
            Exit
        }
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
unchanged
