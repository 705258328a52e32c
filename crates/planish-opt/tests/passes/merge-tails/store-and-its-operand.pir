// Both arms end in the same product and store.
passes: merge-tails

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %y: u32, %n: u32) {
    If %c {
        %a: u32 = IMul %x %n
        Store @out %a
        Exit
    } else {
        %b: u32 = IMul %y %n
        Store @out %b
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32, %2: u32, %3: u32) {
    %4: u32 = If %0 {
        Exit (%1)
    } else {
        Exit (%2)
    }
    %5: u32 = IMul %4 %3
    Store @out %5
    Return
}
