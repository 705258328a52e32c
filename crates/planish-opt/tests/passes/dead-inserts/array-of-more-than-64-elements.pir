// Elements are told apart beyond the first word of the mask.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%n: u32, %v: array<u32, 100>) {
    %a: array<u32, 100> = Loop ^loop (%i: u32 = 0u32, %carried: array<u32, 100> = %v) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop (%carried) }
        %unread: array<u32, 100> = CompositeInsert %n %carried 70
        %read: array<u32, 100> = CompositeInsert %i %unread 99
        %next: u32 = IAdd %i 1u32
        Next (%next, %read)
    }
    %last: u32 = CompositeExtract %a 99
    Store @out %last
    Return
}
---
fn @main(%0: u32, %1: array<u32, 100>) {
    %2: array<u32, 100> = Loop ^1 (%3: u32 = 0u32, %4: array<u32, 100> = %1) {
        %5: bool = ULessThan %3 %0
        If %5 {
            Exit
        } else {
            Exit ^1 (%4)
        }
        %6: array<u32, 100> = CompositeInsert %3 undef<array<u32, 100>> 99
        %7: u32 = IAdd %3 1u32
        Next (%7, %6)
    }
    %8: u32 = CompositeExtract %2 99
    Store @out %8
    Return
}
