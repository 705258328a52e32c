// Skipping the outer arm and skipping the inner one give different results.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool, %x: u32) {
    %r: u32 = If %c {
        %s: u32 = If %d {
            Store @out %x
            Exit (1u32)
        } else {
            Exit (2u32)
        }
        Exit (%s)
    } else {
        Exit (3u32)
    }
    Store @out %r
    Return
}
---
unchanged
