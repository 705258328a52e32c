// A function that runs twice sees what it left in a private variable.
passes: promote

EntryPoint GLCompute @main "main"
@out: ptr<Workgroup, u32> = Variable Workgroup
@state: ptr<Private, u32> = Variable Private 0u32

fn @main() {
    FunctionCall @count
    FunctionCall @count
    Return
}

fn @count() {
    %a: u32 = Load @state
    %b: u32 = IAdd %a 1u32
    Store @state %b
    Store @out %b
    Return
}
---
unchanged
