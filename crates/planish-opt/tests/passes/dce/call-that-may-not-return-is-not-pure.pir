// A call stays if its callee, or one that it calls, may loop for ever.
passes: infer-effects, dce

EntryPoint GLCompute @main "main"

fn @main(%c: bool) {
    FunctionCall @outer %c
    Return
}

fn @outer(%a: bool) {
    FunctionCall @spin %a
    Return
}

fn @spin(%a: bool) {
    Loop ^loop {
        If %a { Exit } else { Exit ^loop }
        Next
    }
    Return
}
---
unchanged
