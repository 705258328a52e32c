// The arm still needs the value.
passes: merge-tails

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) -> u32 {
    %r: u32 = If %c {
        %a: u32 = IMul %x %n
        Store @out %a
        Exit (%a)
    } else {
        %b: u32 = IMul %y %n
        Exit (%b)
    }
    ReturnValue %r
}
---
unchanged
