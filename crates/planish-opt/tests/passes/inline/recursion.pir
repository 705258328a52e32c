// A function that calls itself stays.
passes: inline

EntryPoint GLCompute @main "main"

fn @main(%c: bool) {
    FunctionCall @again %c
    Return
}

fn @again(%a: bool) {
    If %a {
        FunctionCall @again false
        Exit
    } else {
        Exit
    }
    Return
}
---
unchanged
