// A store does not pass a load.
passes: merge-tails

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %r: u32 = If %c {
        Store @out %x
        %a: u32 = Load @out
        Exit (%a)
    } else {
        Store @out %y
        Exit (0u32)
    }
    ReturnValue %r
}
---
unchanged
