// In each arm, the first selection's result is what that arm passed.
passes: fuse-selections

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %a: u32 = If %c {
        Store @out 1u32
        Exit (%x)
    } else {
        Exit (%y)
    }
    %b: u32 = If %c {
        %t: u32 = IMul %a 3u32
        Exit (%t)
    } else {
        %u: u32 = IAdd %a 5u32
        Exit (%u)
    }
    %r: u32 = ISub %a %b
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32, %4: u32 = If %0 {
        Store @out 1u32
        %5: u32 = IMul %1 3u32
        Exit (%1, %5)
    } else {
        %6: u32 = IAdd %2 5u32
        Exit (%2, %6)
    }
    %7: u32 = ISub %3 %4
    ReturnValue %7
}
