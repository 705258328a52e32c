// What an arm assigns is not said of code that now always runs.
passes: if-convert

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none

fn @main(%a: u32, %c: bool) -> u32 {
    DebugValue @x %a @plain
    %r: u32 = If %c {
        %b: u32 = IAdd %a 1u32
        DebugValue @x %b @plain
        Exit (%b)
    } else {
        Exit (%a)
    }
    DebugValue @x %r @plain
    ReturnValue %r
}
---
fn @main(%0: u32, %1: bool) -> u32 {
    DebugValue @x %0 @plain
    %2: u32 = IAdd %0 1u32
    %3: u32 = Select %1 %2 %0
    DebugValue @x %3 @plain
    ReturnValue %3
}
