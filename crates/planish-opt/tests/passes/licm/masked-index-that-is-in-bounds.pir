// The mask keeps the index within the array, so the chain leaves its guard.
passes: licm

EntryPoint GLCompute @main "main"
@index: ptr<Input, u32> = Variable Input [BuiltIn LocalInvocationIndex]
@tile: ptr<Workgroup, array<u32, 4>> = Variable Workgroup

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
fn @main(%0: bool, %1: u32) {
    %2: u32 = Load @index
    %3: u32 = BitwiseAnd %2 3u32
    %4: ptr<Workgroup, u32> = AccessChain @tile %3
    Loop ^1 (%5: u32 = 0u32) {
        %6: bool = ULessThan %5 %1
        If %6 {
            Exit
        } else {
            Exit ^1
        }
        If %0 {
            Store %4 %5
            Exit
        } else {
            Exit
        }
        %7: u32 = IAdd %5 1u32
        Next (%7)
    }
    Return
}
