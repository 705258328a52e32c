// A private variable that only an entry point uses starts from its initialiser.
passes: promote

EntryPoint GLCompute @main "main"
@state: ptr<Private, u32> = Variable Private 7u32

fn @main(%c: bool, %x: u32) -> u32 {
    If %c {
        Store @state %x
        Exit
    } else {
        Exit
    }
    %r: u32 = Load @state
    ReturnValue %r
}
---
fn @main(%0: bool, %1: u32) -> u32 {
    %state: u32 [named] = If %0 {
        Exit (%1)
    } else {
        Exit (7u32)
    }
    ReturnValue %state
}
