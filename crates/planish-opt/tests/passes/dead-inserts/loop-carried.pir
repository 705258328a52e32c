// A component that feeds only itself round a loop goes, and the vector becomes a scalar.
passes: dead-inserts, simplify, dce

EntryPoint GLCompute @main "main"

fn @main(%f: f32) -> f32 {
    %r: vec2<f32> = Loop ^loop (%a: vec2<f32> = vec2<f32>(1.0f32, 2.0f32)) {
        %p: f32 = CompositeExtract %a 0
        %more: bool = FOrdLessThan %p %f
        If %more { Exit } else { Exit ^loop (%a) }
        %q: f32 = CompositeExtract %a 1
        %s: f32 = FMul %p 3.0f32
        %t: f32 = FMul %q 5.0f32
        %b: vec2<f32> = CompositeConstruct %s %t
        Next (%b)
    }
    %e: f32 = CompositeExtract %r 0
    ReturnValue %e
}
---
fn @main(%0: f32) -> f32 {
    %1: f32 = Loop ^1 (%2: f32 = 1.0f32) {
        %3: bool = FOrdLessThan %2 %0
        If %3 {
            Exit
        } else {
            Exit ^1 (%2)
        }
        %4: f32 = FMul %2 3.0f32
        Next (%4)
    }
    ReturnValue %1
}
