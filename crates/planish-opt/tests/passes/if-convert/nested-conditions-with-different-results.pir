// Skipping the outer branch is not like skipping the inner.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %d: bool, %x: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = If %d {
            Store @out %x
            Exit (1u32)
        } else {
            Exit (2u32)
        }
        Exit (%a)
    } else {
        Exit (3u32)
    }
    ReturnValue %r
}
---
unchanged
