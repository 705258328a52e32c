// A debugger is not shown a vector whose unread lane has changed. One that is computed as before stays.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@none: void = DebugInfoNone
@plain: void = DebugExpression
@in_main: void = DebugFunction @none
@x: void = DebugLocalVariable @none

fn @main(%v: vec2<f32>, %w: vec2<f32>, %a: f32) -> f32 {
    %whole: vec2<f32> = Normalize %v
    DebugValue @x %whole @plain
    %set: vec2<f32> = CompositeInsert %a %whole 1
    DebugValue @x %set @plain
    %r: f32 = CompositeExtract %set 0
    ReturnValue %r
}
---
fn @main(%0: vec2<f32>, %1: vec2<f32>, %2: f32) -> f32 {
    %3: vec2<f32> = Normalize %0
    DebugValue @x %3 @plain
    DebugValue @x undef<vec2<f32>> @plain
    %4: f32 = CompositeExtract %3 0
    ReturnValue %4
}
