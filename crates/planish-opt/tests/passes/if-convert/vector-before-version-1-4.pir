// Before SPIR-V 1.4, a select needs a condition for each component.
passes: if-convert

version 1.3
EntryPoint GLCompute @main "main"

fn @main(%c: bool, %v: vec4<f32>, %w: vec4<f32>) -> vec4<f32> {
    %r: vec4<f32> = If %c { Exit (%v) } else { Exit (%w) }
    ReturnValue %r
}
---
fn @main(%0: bool, %1: vec4<f32>, %2: vec4<f32>) -> vec4<f32> {
    %3: vec4<bool> = CompositeConstruct %0 %0 %0 %0
    %4: vec4<f32> = Select %3 %1 %2
    ReturnValue %4
}
