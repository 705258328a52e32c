// A variable that nothing reads gets no parameter. It is described by one that is always equal to it, or else is lost.
passes: promote

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none
@y: void = DebugLocalVariable @plain

fn @main(%n: u32) -> u32 {
    %twin: ptr<Function, u32> = Variable Function
    %late: ptr<Function, u32> = Variable Function
    DebugDeclare @x %twin @plain
    DebugDeclare @y %late @plain
    Store %twin 0u32
    Store %late 0u32
    %r: u32 = Loop ^1 (%sum: u32 = 0u32, %i: u32 = 0u32) {
        %done: bool = UGreaterThan %i %n
        If %done { Exit ^1 (%sum) } else { Exit }
        %more: u32 = IAdd %sum %i
        %next: u32 = IAdd %i 1u32
        Store %twin %next
        Store %late %i
        Next (%more, %next)
    }
    ReturnValue %r
}
---
fn @main(%0: u32) -> u32 {
    DebugValue @x 0u32 @plain
    DebugValue @y 0u32 @plain
    %1: u32 = Loop ^1 (%2: u32 = 0u32, %3: u32 = 0u32) {
        DebugValue @x %3 @plain
        DebugValue @y undef<u32> @plain
        %4: bool = UGreaterThan %3 %0
        If %4 {
            Exit ^1 (%2)
        } else {
            Exit
        }
        %5: u32 = IAdd %2 %3
        %6: u32 = IAdd %3 1u32
        DebugValue @x %6 @plain
        DebugValue @y %3 @plain
        Next (%5, %6)
    }
    DebugValue @x undef<u32> @plain
    DebugValue @y undef<u32> @plain
    ReturnValue %1
}
