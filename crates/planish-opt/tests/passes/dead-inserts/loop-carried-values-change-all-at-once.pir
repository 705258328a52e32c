// A component that is never read itself is live if it moves into one that is.
passes: dead-inserts

EntryPoint GLCompute @main "main"
@real: ptr<Workgroup, f32> = Variable Workgroup

fn @main(%c: bool, %f: f32, %v: vec4<f32>) {
    Loop ^loop (%a: vec4<f32> = %v) {
        %p: f32 = CompositeExtract %a 0
        Store @real %p
        If %c { Exit } else { Exit ^loop }
        %b: vec4<f32> = CompositeInsert %f %a 3
        %turned: vec4<f32> = VectorShuffle %b %b 1 2 3 0
        Next (%turned)
    }
    Return
}
---
unchanged
