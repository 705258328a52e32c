// Each trip starts the callee's variable afresh, so the loop does not carry it.
passes: inline, promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%c: bool, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        FunctionCall @count %c
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}

fn @count(%a: bool) {
    %total: ptr<Function, u32> = Variable Function
    Store %total 0u32
    If %a {
        Store %total 1u32
        Exit
    } else {
        Exit
    }
    %b: u32 = Load %total
    Store @out %b
    Return
}
---
fn @main(%0: bool, %1: u32) {
    Loop ^1 (%2: u32 = 0u32) {
        %3: bool = ULessThan %2 %1
        If %3 {
            Exit
        } else {
            Exit ^1
        }
        %4: u32 = If %0 {
            Exit (1u32)
        } else {
            Exit (0u32)
        }
        Store @out %4
        %5: u32 = IAdd %2 1u32
        Next (%5)
    }
    Return
}

fn @count(%0: bool) {
    %1: ptr<Function, u32> = Variable Function
    Store %1 0u32
    If %0 {
        Store %1 1u32
        Exit
    } else {
        Exit
    }
    %2: u32 = Load %1
    Store @out %2
    Return
}
