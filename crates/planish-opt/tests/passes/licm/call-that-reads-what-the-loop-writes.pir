// The call stays in the loop, because its callee reads what the loop stores.
passes: infer-effects, licm

EntryPoint GLCompute @main "main"
@state: ptr<Private, u32> = Variable Private

fn @main() {
    Loop ^loop (%i: u32 = 0u32) {
        %more: bool = ULessThan %i 100u32
        If %more { Exit } else { Exit ^loop }
        %a: u32 = FunctionCall @get
        %b: u32 = IAdd %a %i
        Store @state %b
        %next: u32 = IAdd %i 1u32
        Next (%next)
    }
    Return
}

fn @get() -> u32 {
    %a: u32 = Load @state
    ReturnValue %a
}
---
fn @main() {
    Loop ^1 (%0: u32 = 0u32) {
        %1: bool = ULessThan %0 100u32
        If %1 {
            Exit
        } else {
            Exit ^1
        }
        %2: u32 = FunctionCall @get
        %3: u32 = IAdd %2 %0
        Store @state %3
        %4: u32 = IAdd %0 1u32
        Next (%4)
    }
    Return
}

fn @get() -> u32 Pure {
    %0: u32 = Load @state
    ReturnValue %0
}
