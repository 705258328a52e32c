// An if whose only work is another if becomes one test of both conditions.
passes: if-convert

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %x: u32) {
    If %c {
        %d: bool = ULessThan %x 7u32
        If %d {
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
fn @main(%0: bool, %1: u32) {
    %2: bool = ULessThan %1 7u32
    %3: bool = Select %0 %2 false
    If %3 {
        Store @out %1
        Exit
    } else {
        Exit
    }
    Return
}
