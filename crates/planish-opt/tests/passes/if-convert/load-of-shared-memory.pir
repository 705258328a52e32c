// An extra read of shared memory could be a data race.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %y: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = Load @out
        Exit (%a)
    } else {
        Exit (%y)
    }
    ReturnValue %r
}
---
unchanged
