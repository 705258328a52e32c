// Each part is described by its indexes: a register at each store and join, and an array that stays by a declaration.
passes: promote

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none

fn @main(%a: u32, %c: bool) -> u32 {
    %v: ptr<Function, struct<u32, vec2<u32>, array<u32, 4>>> = Variable Function
    DebugDeclare @x %v @plain [DebugScope @in_main]
    %first: ptr<Function, u32> = AccessChain %v 0u32
    %lane: ptr<Function, u32> = AccessChain %v 1u32 1u32
    %element: ptr<Function, u32> = AccessChain %v 2u32 %a
    Store %first 1u32
    Store %element %a
    If %c {
        Store %lane %a
        Exit
    } else {
        Exit
    }
    %r: u32 = Load %lane
    ReturnValue %r
}
---
fn @main(%0: u32, %1: bool) -> u32 {
    %2: ptr<Function, array<u32, 4>> = Variable Function
    DebugDeclare @x %2 @plain 2u32 [DebugScope @in_main]
    DebugValue @x 1u32 @plain 0u32 [DebugScope @in_main]
    %3: ptr<Function, u32> = AccessChain %2 %0
    Store %3 %0
    %4: vec2<u32> = If %1 {
        %5: vec2<u32> = CompositeInsert %0 undef<vec2<u32>> 1
        DebugValue @x %0 @plain 1u32 1u32 [DebugScope @in_main]
        Exit (%5)
    } else {
        Exit (undef<vec2<u32>>)
    }
    DebugValue @x %4 @plain 1u32 [DebugScope @in_main]
    %6: u32 = CompositeExtract %4 1
    ReturnValue %6
}
