// Each trip has its own debug records.
passes: unroll, simplify

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none

fn @main(%a: u32) -> u32 {
    %r: u32 = Loop ^1 (%i: u32 = 0u32, %p: u32 = %a) {
        %done: bool = UGreaterThanEqual %i 2u32
        If %done { Exit ^1 (%p) } else { Exit }
        DebugValue @x %i @plain
        %square: u32 = IMul %p %p
        %next: u32 = IAdd %i 1u32
        DebugValue @x %square @plain
        Next (%next, %square)
    }
    ReturnValue %r
}
---
fn @main(%0: u32) -> u32 {
    %1: u32 = Block {
        DebugValue @x 0u32 @plain
        %2: u32 = IMul %0 %0
        DebugValue @x %2 @plain
        DebugValue @x 1u32 @plain
        %3: u32 = IMul %2 %2
        DebugValue @x %3 @plain
        Exit (%3)
    }
    ReturnValue %1
}
