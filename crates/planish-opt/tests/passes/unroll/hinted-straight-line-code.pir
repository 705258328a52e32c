// Straight-line code with an `Unroll` hint may grow more than other loops.
passes: unroll, simplify, simplify, dce

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %c: bool) {
    Loop ^loop (%i: u32 = 0u32) Unroll {
        %more: bool = ULessThan %i 8u32
        If %more { Exit } else { Exit ^loop }
        %sum: u32 = IAdd %x %i
        %product: u32 = IMul %sum %x
        Store @out %product
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}
---
fn @main(%0: u32, %1: bool) {
    %2: u32 = IMul %0 %0
    Store @out %2
    %3: u32 = IAdd %0 1u32
    %4: u32 = IMul %0 %3
    Store @out %4
    %5: u32 = IAdd %0 2u32
    %6: u32 = IMul %0 %5
    Store @out %6
    %7: u32 = IAdd %0 3u32
    %8: u32 = IMul %0 %7
    Store @out %8
    %9: u32 = IAdd %0 4u32
    %10: u32 = IMul %0 %9
    Store @out %10
    %11: u32 = IAdd %0 5u32
    %12: u32 = IMul %0 %11
    Store @out %12
    %13: u32 = IAdd %0 6u32
    %14: u32 = IMul %0 %13
    Store @out %14
    %15: u32 = IAdd %0 7u32
    %16: u32 = IMul %0 %15
    Store @out %16
    Return
}
