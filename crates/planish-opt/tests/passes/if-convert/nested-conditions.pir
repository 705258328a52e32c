// Two nested branches become one on both conditions.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32, %n: u32) {
    If %c {
        %less: bool = ULessThan %x %n
        If %less {
            Store @out %x
            Exit
        } else {
            Exit
        }
        Exit
    } else {
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32, %2: u32) {
    %3: bool = ULessThan %1 %2
    %4: bool = Select %0 %3 false
    If %4 {
        Store @out %1
        Exit
    } else {
        Exit
    }
    Return
}
