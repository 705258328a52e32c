// One constant has no defined conversion, so the conversion stays.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool) {
    %s: f32 = Select %c -2.0f32 1.0f32
    %u: u32 = ConvertFToU %s
    Store @out %u
    Return
}
---
unchanged
