// A call to a pure function with invariant arguments leaves the loop.
passes: infer-effects, licm

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup

fn @main(%x: u32, %n: u32) {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i %n
        If %more { Exit } else { Exit ^loop }
        %a: u32 = FunctionCall @cube %x
        Store @out %a
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}

fn @cube(%a: u32) -> u32 DontInline {
    %b: u32 = IMul %a %a
    %e: u32 = IMul %b %a
    ReturnValue %e
}
---
fn @main(%0: u32, %1: u32) {
    %2: u32 = FunctionCall @cube %0
    Loop ^1 (%3: u32 = 0u32) {
        %4: bool = ULessThan %3 %1
        If %4 {
            Exit
        } else {
            Exit ^1
        }
        Store @out %2
        %5: u32 = IAdd %3 1u32
        Next (%5)
    }
    Return
}

fn @cube(%0: u32) -> u32 DontInline|Const {
    %1: u32 = IMul %0 %0
    %2: u32 = IMul %1 %0
    ReturnValue %2
}
