// Other tools mishandle a matrix that is passed by value.
passes: infer-effects

EntryPoint GLCompute @main "main"
fn @first(%m: ptr<Function, mat2<vec2<f32>>>) -> f32 {
    %all: mat2<vec2<f32>> = Load %m
    %x: f32 = CompositeExtract %all 0 0
    ReturnValue %x
}

fn @main(%value: mat2<vec2<f32>>) -> f32 {
    %m: ptr<Function, mat2<vec2<f32>>> = Variable Function
    Store %m %value
    %x: f32 = FunctionCall @first %m
    ReturnValue %x
}
---
fn @first(%0: ptr<Function, mat2<vec2<f32>>>) -> f32 Pure [summary hazards(traps) reads(function) params(read)] {
    %1: mat2<vec2<f32>> = Load %0
    %2: f32 = CompositeExtract %1 0 0
    ReturnValue %2
}

fn @main(%0: mat2<vec2<f32>>) -> f32 {
    %1: ptr<Function, mat2<vec2<f32>>> = Variable Function
    Store %1 %0
    %2: f32 = FunctionCall @first %1
    ReturnValue %2
}
