// A private variable that is promoted is described as a local of the entry point.
passes: promote

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none
@p: ptr<Private, u32> = Variable Private 5u32
@about: void = DebugGlobalVariable @none @none @none 1u32 0u32 @none @none @p 8u32

fn @main(%a: u32) -> u32 {
    %old: u32 = Load @p [DebugScope @in_main]
    Store @p %a [DebugScope @in_main]
    ReturnValue %old
}
---
fn @main(%0: u32) -> u32 {
    DebugValue @0 5u32 @1 [DebugScope @in_main]
    DebugValue @0 %0 @1 [DebugScope @in_main]
    ReturnValue 5u32
}
