// Demotion to a helper stays, and so does the branch that decides it.
passes: dce

EntryPoint Fragment @main "main"

fn @main(%c: bool) {
    If %c {
        DemoteToHelperInvocation
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
