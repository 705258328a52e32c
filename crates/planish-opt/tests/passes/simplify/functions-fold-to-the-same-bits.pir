// These come from our own library and not the host's, so their last bits are fixed.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, f32> = Variable Workgroup

fn @main() {
    %sin: f32 = Sin 100.0f32
    Store @out %sin
    %exp: f32 = Exp 0.7f32
    Store @out %exp
    %log: f32 = Log 10.0f32
    Store @out %log
    %pow: f32 = Pow 1.1f32 2.2f32
    Store @out %pow
    %atan: f32 = Atan2 1.0f32 3.0f32
    Store @out %atan
    Return
}
---
fn @main() {
    Store @out -0.50636566f32
    Store @out 2.0137527f32
    Store @out 2.3025851f32
    Store @out 1.2332864f32
    Store @out 0.32175055f32
    Return
}
