// A hoisted instruction leaves its debug records in the loop.
passes: licm

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none

fn @main(%a: u32, %n: u32) -> u32 {
    %r: u32 = Loop ^1 (%i: u32 = 0u32) {
        DebugValue @x %i @plain
        %step: u32 = IMul %a %a
        DebugValue @x %step @plain
        %next: u32 = IAdd %i %step
        %done: bool = UGreaterThan %next %n
        If %done { Exit ^1 (%next) } else { Exit }
        Next (%next)
    }
    ReturnValue %r
}
---
fn @main(%0: u32, %1: u32) -> u32 {
    %2: u32 = IMul %0 %0
    %3: u32 = Loop ^1 (%4: u32 = 0u32) {
        DebugValue @x %4 @plain
        DebugValue @x %2 @plain
        %5: u32 = IAdd %4 %2
        %6: bool = UGreaterThan %5 %1
        If %6 {
            Exit ^1 (%5)
        } else {
            Exit
        }
        Next (%5)
    }
    ReturnValue %3
}
