// An index under the shorter of two lengths is under each.
passes: simplify

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, bool> = Variable Workgroup

fn @main(%i: u32, %m: u32, %n: u32) {
    %shorter: u32 = UMin %m %n
    %test: bool = ULessThan %i %shorter
    If %test {
        %within: bool = ULessThan %i %n
        Store @out %within
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: u32, %1: u32, %2: u32) {
    %3: u32 = UMin %1 %2
    %4: bool = ULessThan %0 %3
    If %4 {
        Store @out true
        Exit
    } else {
        Exit
    }
    Return
}
