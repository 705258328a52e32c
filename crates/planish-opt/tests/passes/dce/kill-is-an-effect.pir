// A branch that ends the invocation stays.
passes: dce

EntryPoint Fragment @main "main"

fn @main(%c: bool) {
    If %c { Kill } else { Exit }
    Return
}
---
unchanged
