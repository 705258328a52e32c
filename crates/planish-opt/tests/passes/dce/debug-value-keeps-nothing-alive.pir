// The value of a debug record goes if nothing else wants it, and so do the descriptions in a dead construct.
passes: dce

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none

fn @main(%a: u32, %c: bool) -> u32 {
    DebugValue @x %a @plain
    %r: u32 = If %c {
        DebugValue @x 1u32 @plain
        Exit (1u32)
    } else {
        Exit (%a)
    }
    DebugValue @x %r @plain
    ReturnValue %a
}
---
fn @main(%0: u32, %1: bool) -> u32 {
    DebugValue @x %0 @plain
    DebugValue @x undef<u32> @plain
    ReturnValue %0
}
