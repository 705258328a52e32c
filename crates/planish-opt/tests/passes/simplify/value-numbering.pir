// Equal instructions are one, whatever the order of their operands.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32) -> u32 {
    %a: u32 = IMul %x %y
    If %c {
        %b: u32 = IMul %y %x
        Store @out %b
        Exit
    } else {
        Exit
    }
    ReturnValue %a
}
---
fn @main(%0: bool, %1: u32, %2: u32) -> u32 {
    %3: u32 = IMul %1 %2
    If %0 {
        Store @out %3
        Exit
    } else {
        Exit
    }
    ReturnValue %3
}
