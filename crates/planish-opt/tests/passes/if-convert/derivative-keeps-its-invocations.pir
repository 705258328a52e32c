// A derivative stays where it is.
passes: if-convert

EntryPoint Fragment @main "main"

fn @main(%c: bool, %f: f32, %g: f32) -> f32 {
    %r: f32 = If %c {
        %a: f32 = DPdx %f
        Exit (%a)
    } else {
        Exit (%g)
    }
    ReturnValue %r
}
---
unchanged
