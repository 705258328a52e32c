// Each copy of an instruction has the precision that it had, whatever the call's was.
passes: inline

EntryPoint GLCompute @main "main"

fn @main(%x: f32) -> f32 {
    %a: f32 = FunctionCall @cube %x [RelaxedPrecision]
    %b: f32 = FunctionCall @cube %a
    ReturnValue %b
}

fn @cube(%y: f32) -> f32 {
    %square: f32 = FMul %y %y [RelaxedPrecision]
    %cube: f32 = FMul %square %y
    ReturnValue %cube
}
---
fn @main(%0: f32) -> f32 {
    %1: f32 = FMul %0 %0 [RelaxedPrecision]
    %2: f32 = FMul %1 %0
    %3: f32 = FMul %2 %2 [RelaxedPrecision]
    %4: f32 = FMul %3 %2
    ReturnValue %4
}

fn @cube(%0: f32) -> f32 {
    %1: f32 = FMul %0 %0 [RelaxedPrecision]
    %2: f32 = FMul %1 %0
    ReturnValue %2
}
