// Tables of different precision stay apart.
passes: promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %n: u32) {
    If %c {
        %low: ptr<Function, array<u32, 3>> = Variable Function [RelaxedPrecision]
        Store %low array<u32, 3>(7u32, 8u32, 100000u32)
        %low_element: ptr<Function, u32> = AccessChain %low %n
        %low_value: u32 = Load %low_element
        Store @out %low_value
        Exit
    } else {
        %high: ptr<Function, array<u32, 3>> = Variable Function
        Store %high array<u32, 3>(7u32, 8u32, 100000u32)
        %high_element: ptr<Function, u32> = AccessChain %high %n
        %high_value: u32 = Load %high_element
        Store @out %high_value
        Exit
    }
    Return
}
---
fn @main(%0: bool, %1: u32) {
    %2: ptr<Function, array<u32, 3>> = Variable Function [RelaxedPrecision]
    Store %2 array<u32, 3>(7u32, 8u32, 0x186a0_u32)
    %3: ptr<Function, array<u32, 3>> = Variable Function
    Store %3 array<u32, 3>(7u32, 8u32, 0x186a0_u32)
    If %0 {
        %4: ptr<Function, u32> = AccessChain %2 %1
        %5: u32 = Load %4
        Store @out %5
        Exit
    } else {
        %6: ptr<Function, u32> = AccessChain %3 %1
        %7: u32 = Load %6
        Store @out %7
        Exit
    }
    Return
}
