// Equal constant tables become one, which is filled once.
passes: promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %n: u32) {
    If %c {
        %first: ptr<Function, array<u32, 3>> = Variable Function
        Store %first array<u32, 3>(7u32, 8u32, 100000u32)
        %first_element: ptr<Function, u32> = AccessChain %first %n
        %first_value: u32 = Load %first_element
        Store @out %first_value
        Exit
    } else {
        %second: ptr<Function, array<u32, 3>> = Variable Function
        Store %second array<u32, 3>(7u32, 8u32, 100000u32)
        %second_element: ptr<Function, u32> = AccessChain %second %n
        %second_value: u32 = Load %second_element
        Store @out %second_value
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    %2: ptr<Function, array<u32, 3>> = Variable Function
    Store %2 array<u32, 3>(7u32, 8u32, 0x186a0_u32)
    If %0 {
        %3: ptr<Function, u32> = AccessChain %2 %1
        %4: u32 = Load %3
        Store @out %4
        Exit
    } else {
        %5: ptr<Function, u32> = AccessChain %2 %1
        %6: u32 = Load %5
        Store @out %6
        Exit
    }
    Return
}
